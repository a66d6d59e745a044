package dev.sluice.concurrent.flow;

import org.jspecify.annotations.Nullable;

/**
 * Names one task of a {@link Flow}, and carries the type of its result. Keys are equal only to themselves; one key may
 * serve in many flows.
 */
@SuppressWarnings("UnusedTypeParameter") // It ties the work that is added to the result that is read.
public final class Key<T extends @Nullable Object> {
    private final String name;

    private Key(String name) {
        this.name = name;
    }

    /** A new key. The name appears in error messages. */
    public static <T extends @Nullable Object> Key<T> named(String name) {
        return new Key<>(name);
    }

    @Override
    public String toString() {
        return name;
    }
}
