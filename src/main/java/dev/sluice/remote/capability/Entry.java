package dev.sluice.remote.capability;

import dev.sluice.remote.FailureException;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** What a listing found, under a key relative to the listed path. The key need not be a valid one. */
public sealed interface Entry {
    /** The order of keys by their UTF-8 bytes, which is that of their code points. */
    Comparator<String> KEY_ORDER = Entry::compareKeys;

    String key();

    private static int compareKeys(String one, String other) {
        for (int i = 0; i < Math.min(one.length(), other.length()); i++) {
            if (one.charAt(i) != other.charAt(i)) {
                return Integer.compare(one.codePointAt(i), other.codePointAt(i));
            }
        }
        return Integer.compare(one.length(), other.length());
    }

    /**
     * A file that can be read.
     *
     * @param modified as {@link Source#nanos} gives it
     * @param md5 in hex, if the remote gives something that may be one. A match proves it; a mismatch proves nothing
     */
    record File(
            String key,
            long size,
            long modified,
            String version,
            @Nullable String md5) implements Entry {
        public Instant modifiedAt() {
            return Instant.EPOCH.plusNanos(modified);
        }
    }

    /** Something that is never read, such as a link. */
    record Skipped(String key, String reason) implements Entry {}

    /** A file or a folder that cannot be read. */
    record Failed(String key, String reason) implements Entry {}

    /** Which entries are wanted. It may be asked on any thread. */
    interface Selection {
        /** For the empty key, whether the listed path may itself be a file. */
        boolean takes(String key);

        /** Whether the folder with this key can hold any file that is taken. */
        boolean enters(String folder);

        /** No key up to this one is taken, so a sorted listing may start behind it. */
        default String after() {
            return "";
        }

        /** For a remote without folders: whether a key is taken, and each folder on its way is entered. */
        default boolean reaches(String key) {
            for (int slash = key.indexOf('/'); slash >= 0; slash = key.indexOf('/', slash + 1)) {
                if (!enters(key.substring(0, slash))) {
                    return false;
                }
            }
            return takes(key);
        }
    }

    /** Where a listing's entries go. */
    interface Sink {
        void accept(Entry entry) throws FailureException, InterruptedException;
    }
}
