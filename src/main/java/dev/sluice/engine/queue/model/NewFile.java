package dev.sluice.engine.queue.model;

import dev.sluice.engine.job.FileState;
import dev.sluice.engine.job.Location;
import org.jspecify.annotations.Nullable;

/** A file that is about to join a job. Modification times are in nanoseconds since the epoch. */
public sealed interface NewFile {
    String key();

    long size();

    /** A file at its key below the job's {@code from}. */
    record Scanned(String key, long size, long modified) implements NewFile {}

    /** A file at a location of its own. */
    record Listed(String key, long size, long modified, Location source) implements NewFile {}

    /** A body that is durable in this node's spool under {@code name}. */
    record Body(
            String key, long size, String sha256, @Nullable String contentType, String name) implements NewFile {}

    /** Something that a scan met and cannot send. Its state is skipped or failed. */
    record Unsendable(String key, FileState state, String reason) implements NewFile {
        @Override
        public long size() {
            return 0;
        }
    }
}
