package dev.sluice.app.settings;

import dev.sluice.remote.settings.RemoteSettings;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the section of each remote in the settings, and has its type read it. */
final class RemoteSections {
    private static final String REMOTES = "sluice.remotes";
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");
    private static final Pattern TYPE_VARIABLE = Pattern.compile("SLUICE_REMOTES_([A-Z0-9_]+)_TYPE");

    private RemoteSections() {}

    /** The file's remotes in its order, and then those that only the environment gives a type. */
    static List<RemoteSettings> readAll(SettingsValues values, RemoteTypes types) {
        values.allowSection(REMOTES);
        var names = new LinkedHashSet<String>();
        for (String key : values.keysBelow(REMOTES + ".")) {
            String name = key.endsWith(".type") && !key.contains(".headers.")
                    ? key.substring(0, key.lastIndexOf('.'))
                    : key.split("\\.", 2)[0];
            if (!NAME.matcher(name).matches()) {
                throw values.bad(REMOTES + "." + key, "a remote's name takes up to 64 letters, digits, '-' and '_'");
            }
            names.add(name);
        }
        values.env().keySet().stream()
                .sorted()
                .map(TYPE_VARIABLE::matcher)
                .filter(Matcher::matches)
                .map(variable -> variable.group(1).toLowerCase(Locale.ROOT).replace('_', '-'))
                .filter(name -> !name.contains("-headers-"))
                .filter(name ->
                        names.stream().noneMatch(it -> it.replace('_', '-').equalsIgnoreCase(name)))
                .forEachOrdered(names::add);
        return names.stream()
                .map(name -> types.read(name, new Section(values, REMOTES + "." + name)))
                .toList();
    }
}
