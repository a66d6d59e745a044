package dev.sluice.concurrent.flow;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets at most {@code limit} pieces of work run at once, and gives each free slot to the {@link Lane} whose turn it is.
 * Safe from any thread, event loops included: no method waits.
 *
 * <p>The gate decides who gets in, not how many: whoever owns it may change the limit at any time.
 */
public final class Gate {
    // Turns are stride scheduling. Each grant moves its lane 1/weight ahead in virtual time, and the lane that is
    // furthest behind goes next. A lane that was idle rejoins at the present, so it cannot save up turns.
    private final NavigableSet<Lane> contenders = new TreeSet<>(
            Comparator.<Lane>comparingDouble(lane -> lane.nextTurn).thenComparingLong(lane -> lane.id));
    private final Object lock = new Object();
    private double now;
    private long lanes;
    private int limit;
    private int active;
    private int waiting;
    private boolean granting;

    /** A gate with this many slots. */
    public Gate(int limit) {
        checkLimit(limit);
        this.limit = limit;
    }

    /** A new lane, of weight 1 and with no limit of its own. */
    public Lane lane() {
        synchronized (lock) {
            return new Lane(this, lanes++);
        }
    }

    /** Changes the number of slots. Zero holds every lane. Slots already out are not taken back. */
    public void setLimit(int limit) {
        checkLimit(limit);
        synchronized (lock) {
            this.limit = limit;
        }
        grant();
    }

    /** The number of slots. */
    public int limit() {
        return read(() -> limit);
    }

    /** How many slots are out. Just after the limit was lowered, this can exceed it. */
    public int active() {
        return read(() -> active);
    }

    /** How many requests for a slot wait, over all lanes. */
    public int waiting() {
        return read(() -> waiting);
    }

    @SuppressWarnings("UndefinedEquals") // A waiter is found by identity, which is what CompletableFuture has.
    CompletableFuture<Slot> enqueue(Lane lane) {
        var waiter = new CompletableFuture<Slot>();
        var _ = waiter.whenComplete((_, failure) -> {
            if (failure != null) {
                change(lane, () -> waiting -= lane.waiters.remove(waiter) ? 1 : 0);
            }
        });
        change(lane, () -> {
            lane.waiters.add(waiter);
            waiting++;
        });
        return waiter;
    }

    /** A slot, if one is free and nobody is waiting for it. It costs the lane a turn, like any other. */
    @Nullable
    Slot tryAcquire(Lane lane) {
        synchronized (lock) {
            if (active >= limit || lane.active >= lane.limit || !contenders.isEmpty()) {
                return null;
            }
            lane.nextTurn = Math.max(lane.nextTurn, now);
            return admit(lane);
        }
    }

    void release(Lane lane) {
        synchronized (lock) {
            lane.active--;
            active--;
            if (waiting == 0) {
                return;
            }
            // A lane that contends already keeps its place: its turn is never before the present.
            contend(lane);
            if (granting || !canGrant()) {
                return;
            }
        }
        grant();
    }

    /** Edits a lane under the lock, and hands out whatever that makes possible. */
    void change(Lane lane, Runnable edit) {
        synchronized (lock) {
            contenders.remove(lane);
            edit.run();
            contend(lane);
        }
        grant();
    }

    int read(IntSupplier field) {
        synchronized (lock) {
            return field.getAsInt();
        }
    }

    static void checkLimit(int limit) {
        if (limit < 0) {
            throw new IllegalArgumentException("A limit must be at least 0, not " + limit);
        }
    }

    private void contend(Lane lane) {
        if (lane.wantsTurn()) {
            lane.nextTurn = Math.max(lane.nextTurn, now);
            contenders.add(lane);
        }
    }

    /**
     * Completes waiters outside the lock, since that runs their callbacks. One thread does so at a time, in a loop: a
     * callback that closes its slot at once would otherwise recurse through the whole queue.
     */
    private void grant() {
        synchronized (lock) {
            if (granting || !canGrant()) {
                return;
            }
            granting = true;
        }
        for (Grant next = nextGrant(); next != null; next = nextGrant()) {
            if (!next.waiter.complete(next.slot)) {
                next.slot.close();
            }
        }
    }

    private boolean canGrant() {
        return active < limit && !contenders.isEmpty();
    }

    private @Nullable Grant nextGrant() {
        synchronized (lock) {
            if (!canGrant()) {
                granting = false;
                return null;
            }
            Lane lane = contenders.removeFirst();
            var grant = new Grant(lane.waiters.removeFirst(), admit(lane));
            waiting--;
            contend(lane);
            return grant;
        }
    }

    private Slot admit(Lane lane) {
        now = lane.nextTurn;
        lane.nextTurn += 1.0 / lane.weight;
        lane.active++;
        active++;
        return new Slot(lane);
    }

    private record Grant(CompletableFuture<Slot> waiter, Slot slot) {}
}
