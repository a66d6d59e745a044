package dev.sluice.concurrent.flow;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Counts what is out: slots, or unfinished tasks. Its owner takes under a lock, and any thread gives back without one. The
 * two counts lie in different cache lines, so a producer and its tasks do not slow each other down.
 *
 * <p>No wake-up is lost if a waiter calls {@link #addWaiters} before it looks at the count, and whoever gives back asks for
 * {@link #waiters} afterwards.
 */
@SuppressWarnings("unused") // The padding.
final class Tally {
    private static final VarHandle RETURNED = returnedField();

    // HotSpot keeps fields of one size in the order of their declaration.
    private long taken;
    /** A past value of {@link #returned}, which is enough to tell that there is room. */
    private long knownReturned;

    private long pad0, pad1, pad2, pad3, pad4, pad5, pad6, pad7;
    private volatile long returned;
    private volatile long waiters;
    private long pad8, pad9, pad10, pad11, pad12, pad13, pad14, pad15;

    /** Under the owner's lock. */
    void take() {
        taken++;
    }

    /** Under the owner's lock. */
    boolean isBelow(int limit) {
        return taken - knownReturned < limit || out() < limit;
    }

    /** Under the owner's lock. */
    int out() {
        knownReturned = returned;
        return (int) (taken - knownReturned);
    }

    /** Under the owner's lock. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    void addWaiters(int count) {
        waiters += count;
    }

    int waiters() {
        return (int) waiters;
    }

    /** Returns how many were given back before. */
    long giveBack() {
        return (long) RETURNED.getAndAdd(this, 1L);
    }

    private static VarHandle returnedField() {
        try {
            return MethodHandles.lookup().findVarHandle(Tally.class, "returned", long.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Tally has lost a field", e);
        }
    }
}
