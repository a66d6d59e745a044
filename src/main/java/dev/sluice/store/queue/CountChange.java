package dev.sluice.store.queue;

import dev.sluice.engine.job.FileState;
import java.util.Arrays;
import org.jdbi.v3.core.statement.Query;

/** A change to a job's counts, gathered while its files change. */
final class CountChange {
    private final long[] files = new long[FileState.values().length];
    private final long[] bytes = new long[FileState.values().length];

    /** Counts files in, or out if the numbers are negative. */
    @SuppressWarnings("EnumOrdinal") // The arrays never leave this object.
    CountChange add(FileState state, long count, long size) {
        files[state.ordinal()] += count;
        bytes[state.ordinal()] += size;
        return this;
    }

    CountChange move(FileState from, FileState to, long count, long size) {
        return add(from, -count, -size).add(to, count, size);
    }

    @SuppressWarnings("EnumOrdinal")
    long files(FileState state) {
        return files[state.ordinal()];
    }

    @SuppressWarnings("EnumOrdinal")
    long bytes(FileState state) {
        return bytes[state.ordinal()];
    }

    long bytes() {
        return Arrays.stream(bytes).sum();
    }

    /** Counts out the rows that a statement has deleted, given as {@code state, size}. */
    CountChange subtract(Query deleted) {
        deleted.map((row, _) -> add(FileState.parse(row.getString("state")), -1, -row.getLong("size")))
                .forEach(_ -> {});
        return this;
    }
}
