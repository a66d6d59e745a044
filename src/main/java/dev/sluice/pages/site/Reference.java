package dev.sluice.pages.site;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A parameter, a call or {@code it}, and a dotted path into its value: {@code user.id}. */
record Reference(String name, String path) {
    /** The name of the list's item, in a call that has {@code each}. */
    static final String ITEM = "it";

    private static final Pattern SHAPE = Pattern.compile("([\\w-]+)(?:\\.([^\\s{}\\[\\]]*[^\\s{}\\[\\].]))?");

    /** @throws IllegalArgumentException if the text is no reference */
    static Reference parse(String text) {
        Matcher shape = SHAPE.matcher(text);
        if (!shape.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a name or a dotted path, such as orders.0.id");
        }
        return new Reference(shape.group(1), shape.group(2) == null ? "" : shape.group(2));
    }

    @Override
    public String toString() {
        return path.isEmpty() ? name : name + "." + path;
    }
}
