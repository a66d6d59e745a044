package dev.sluice.engine.spool;

import java.util.BitSet;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A file that many small bodies share, and which of them are still needed. {@link BodyLogs} guards it. */
final class BodyLog {
    private final String id;
    private final BitSet needed = new BitSet();
    private long neededBytes;
    private long wastedBytes;
    private @Nullable Future<?> split;

    BodyLog(String id) {
        this.id = id;
    }

    String id() {
        return id;
    }

    void add(LoggedBody body) {
        needed.set(body.number());
        neededBytes += body.size();
    }

    boolean has(LoggedBody body) {
        return needed.get(body.number());
    }

    void remove(LoggedBody body) {
        needed.clear(body.number());
        neededBytes -= body.size();
        wastedBytes += body.size();
    }

    boolean isEmpty() {
        return needed.isEmpty();
    }

    int neededBodies() {
        return needed.cardinality();
    }

    long neededBytes() {
        return neededBytes;
    }

    /** The size of the bodies that have left, and still take room on the disk. */
    long wastedBytes() {
        return wastedBytes;
    }

    /** Has it split later, unless that is planned already. */
    void planSplit(Supplier<Future<?>> schedule) {
        split = split == null ? schedule.get() : split;
    }

    void cancelSplit() {
        if (split != null) {
            split.cancel(false);
            split = null;
        }
    }
}
