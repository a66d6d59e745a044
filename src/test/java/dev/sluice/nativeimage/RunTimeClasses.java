package dev.sluice.nativeimage;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Says which classes a binary initializes when it runs. Quarkus has all others initialized while the binary is built. */
final class RunTimeClasses {
    private static final Pattern OPTION = Pattern.compile("--initialize-at-(run|build)-time=([\\w.$,]+)");

    /** Whether at run time, by the name of a class or a package. The longest name that fits decides. */
    private final Map<String, Boolean> choices = new HashMap<>();

    RunTimeClasses(NativeSources sources) throws IOException {
        String options = sources.arguments() + " " + String.join(" ", sources.metadata("native-image.properties"));
        OPTION.matcher(options.replaceAll("\\\\\\R\\s*", "")).results().forEach(option -> {
            for (String name : option.group(2).split(",", -1)) {
                choices.put(name, option.group(1).equals("run"));
            }
        });
    }

    boolean contains(String className) {
        for (String name = className; !name.isEmpty(); name = name.substring(0, Math.max(0, name.lastIndexOf('.')))) {
            if (choices.containsKey(name)) {
                return choices.get(name);
            }
        }
        return false;
    }
}
