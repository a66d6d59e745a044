package dev.sluice.nativeimage;

/**
 * Something that the program asked for by name or by reflection, and that a native binary has only if its metadata says so.
 *
 * @param target a class, a resource's path, or a proxy's interfaces with commas between them
 * @param member a field's name, a method's with its parameters' types, a query's name, or nothing
 * @param caller the nearest method outside the JDK, as {@code class#method}
 * @param initializer the nearest class outside the JDK whose static initializer was running, or nothing
 */
record Lookup(Kind kind, String target, String member, String caller, String initializer) {
    enum Kind {
        CLASS,
        /** As {@link #CLASS}, but through {@code ClassLoader.loadClass}, which the JVM also calls to link a class. */
        LOADED_CLASS,
        FIELD,
        /** A method, or a constructor under the name {@code <init>}. */
        METHOD,
        /** All members of a sort, as from {@code getDeclaredFields}. */
        QUERY,
        PROXY,
        RESOURCE,
        /** A call of a C function, with the type of its result as the target and those of its parameters as the member. */
        DOWNCALL,
        /** Never recorded: {@link OwnNeeds} asks for it. */
        ALL_MEMBERS
    }

    static Lookup parse(String line) {
        String[] parts = line.split("\t", -1);
        return new Lookup(Kind.valueOf(parts[0]), parts[1], parts[2], parts[3], parts[4]);
    }

    String line() {
        return String.join("\t", kind.name(), target, member, caller, initializer);
    }

    String describe() {
        return "%s %s%s by %s".formatted(kind, target, member.isEmpty() ? "" : "#" + member, caller);
    }
}
