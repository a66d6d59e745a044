package dev.sluice.store.queue;

import dev.sluice.engine.job.FileState;
import java.util.Arrays;
import java.util.List;
import org.jdbi.v3.core.statement.Query;

/** A change to a job's counts, gathered while its files change. */
@SuppressWarnings("EnumOrdinal") // The arrays never leave this object.
final class CountChange {
    private final long[] files = new long[FileState.values().length];
    private final long[] bytes = new long[FileState.values().length];

    /** Counts files in, or out if the numbers are negative. */
    CountChange add(FileState state, long count, long size) {
        files[state.ordinal()] += count;
        bytes[state.ordinal()] += size;
        return this;
    }

    void move(FileState from, FileState to, long size) {
        add(from, -1, -size).add(to, 1, size);
    }

    /** Counts the rows that a statement has moved, given as {@code id, size}, and returns their ids. */
    List<Long> move(FileState from, FileState to, Query moved) {
        return moved.map((row, _) -> {
                    move(from, to, row.getLong("size"));
                    return row.getLong("id");
                })
                .list();
    }

    long files(FileState state) {
        return files[state.ordinal()];
    }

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
