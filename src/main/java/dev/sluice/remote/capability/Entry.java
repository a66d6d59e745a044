package dev.sluice.remote.capability;

/** What a listing found, under a key relative to the listed path. The key need not be a valid one. */
public sealed interface Entry {
    /** A file that can be read, with its modification time as {@link Source#nanos} gives it. */
    record File(String key, long size, long modified) implements Entry {}

    /** Something that is never read, such as a link. */
    record Skipped(String key, String reason) implements Entry {}

    /** A file or a folder that cannot be read. */
    record Failed(String key, String reason) implements Entry {}

    interface Selection {
        boolean takes(String key);

        /** Whether the folder with this key can hold any file that is taken. */
        boolean enters(String folder);
    }
}
