package dev.sluice.concurrent.flow;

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
    /** Counts the slots that are out, and the requests that wait. */
    final Tally slots = new Tally();

    private final Turns turns = new Turns();
    private final Object lock = new Object();

    private long lanes;
    private int limit;
    private boolean granting;

    /** A gate with this many slots. */
    public Gate(int limit) {
        checkLimit(limit);
        this.limit = limit;
    }

    /** A new lane, of weight 1 and with no limit of its own. */
    public Lane lane() {
        return lane("");
    }

    /**
     * A new lane in a group. Groups take equal turns, however many lanes each has, and weights count only within one. The
     * lanes of {@link #lane()} are in the group with the empty name. The gate remembers each name.
     */
    public Lane lane(String group) {
        synchronized (lock) {
            return new Lane(this, lanes++, turns.group(group));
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
        return read(slots::out);
    }

    /** How many requests for a slot wait, over all lanes. */
    public int waiting() {
        return read(slots::waiters);
    }

    @SuppressWarnings("UndefinedEquals") // A waiter is found by identity, which is what CompletableFuture has.
    CompletableFuture<Slot> enqueue(Lane lane) {
        var waiter = new CompletableFuture<Slot>();
        var _ = waiter.whenComplete((_, failure) -> {
            if (failure != null) {
                change(lane, () -> slots.addWaiters(lane.waiters.remove(waiter) ? -1 : 0));
            }
        });
        change(lane, () -> {
            lane.waiters.add(waiter);
            slots.addWaiters(1);
        });
        return waiter;
    }

    /** A slot, if one is free and nobody is waiting for it. It costs the lane a turn, like any other. */
    @Nullable
    Slot tryAcquire(Lane lane) {
        synchronized (lock) {
            if (!slots.isBelow(limit) || !lane.hasRoom() || !turns.isEmpty() || !lane.waiters.isEmpty()) {
                return null;
            }
            turns.spend(lane);
            return admit(lane);
        }
    }

    /** Takes a slot back and hands it on in one step, so that its lane does not miss a turn. */
    void release(Lane lane) {
        synchronized (lock) {
            lane.slots.giveBack();
            slots.giveBack();
            contend(lane);
            if (granting || !canGrant()) {
                return;
            }
        }
        grant();
    }

    /** Hands on a slot that was given back without the lock. */
    void released(Lane lane) {
        change(lane, () -> {});
    }

    /** Edits a lane under the lock, and hands out whatever that makes possible. */
    void change(Lane lane, Runnable edit) {
        synchronized (lock) {
            turns.remove(lane);
            edit.run();
            contend(lane);
        }
        grant();
    }

    void charge(Lane lane, int count) {
        change(lane, () -> turns.charge(lane, count));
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
            turns.add(lane);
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
        return slots.isBelow(limit) && !turns.isEmpty();
    }

    private @Nullable Grant nextGrant() {
        synchronized (lock) {
            if (!canGrant()) {
                granting = false;
                return null;
            }
            Lane lane = turns.next();
            var grant = new Grant(lane.waiters.removeFirst(), admit(lane));
            slots.addWaiters(-1);
            contend(lane);
            return grant;
        }
    }

    private Slot admit(Lane lane) {
        lane.slots.take();
        slots.take();
        return new Slot(lane);
    }

    private record Grant(CompletableFuture<Slot> waiter, Slot slot) {}
}
