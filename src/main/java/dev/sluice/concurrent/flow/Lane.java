package dev.sluice.concurrent.flow;

import dev.sluice.concurrent.reactor.Fibers;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * One queue at a {@link Gate}, served first come, first served. Safe from any thread. The gate keeps no reference to an
 * idle lane, so there is nothing to close.
 */
public final class Lane {
    /** The limit of a lane that only its gate restrains. */
    public static final int UNLIMITED = Integer.MAX_VALUE;

    /** Made once, since cancelling would fill in a stack trace for every task. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    private static final CompletionException GRANTED_ELSEWHERE = new CompletionException(new CancellationException());

    final Gate gate;
    final long id;
    final Turns.Group group;
    final Tally slots = new Tally();

    // All of the following is guarded by the gate's lock.
    @SuppressWarnings("UndefinedEquals") // By identity, so that a cancelled waiter leaves in constant time.
    final SequencedSet<CompletableFuture<Slot>> waiters = new LinkedHashSet<>();

    int weight = 1;
    int limit = UNLIMITED;
    double nextTurn;

    Lane(Gate gate, long id, Turns.Group group) {
        this.group = group;
        this.gate = gate;
        this.id = id;
    }

    /**
     * Asks for a slot. Cancelling the future leaves the queue; if {@code cancel} returns false, the slot was granted
     * first and the caller must close it.
     */
    public CompletableFuture<Slot> acquire() {
        Slot free = gate.tryAcquire(this);
        return free != null ? CompletableFuture.completedFuture(free) : gate.enqueue(this);
    }

    /** A slot, if one can be had at once without passing anyone who waits. */
    public Optional<Slot> tryAcquire() {
        return Optional.ofNullable(gate.tryAcquire(this));
    }

    /** Parks this fiber until it has a slot. An interrupt leaves the queue and leaks nothing. */
    public Slot take() throws InterruptedException {
        Fibers.requireFiber();
        CompletableFuture<Slot> asked = acquire();
        try {
            return Fibers.await(asked);
        } catch (InterruptedException e) {
            if (!asked.cancel(false)) {
                asked.resultNow().close();
            }
            throw e;
        }
    }

    /** Sets this lane's share of the turns: at weight 3 it gets three slots for each one of a lane at weight 1. */
    public void setWeight(int weight) {
        if (weight < 1) {
            throw new IllegalArgumentException("A weight must be at least 1, not " + weight);
        }
        gate.change(this, () -> this.weight = weight);
    }

    /**
     * Makes this lane sit out this many of its turns, for work that kept its slot far longer than most. Lanes then share
     * the slots' time, and not just their number of turns. A lane with no rival loses nothing.
     */
    public void charge(int turns) {
        if (turns < 0) {
            throw new IllegalArgumentException("A charge must be at least 0, not " + turns);
        }
        gate.charge(this, turns);
    }

    /** Caps the slots that this lane holds at once. Zero pauses it. Slots already out are not taken back. */
    public void setLimit(int limit) {
        Gate.checkLimit(limit);
        gate.change(this, () -> this.limit = limit);
    }

    /** The cap on the slots that this lane holds at once. */
    public int limit() {
        return gate.read(() -> limit);
    }

    /** How many slots this lane holds. */
    public int active() {
        return gate.read(slots::out);
    }

    /** How many requests for a slot wait in this lane. */
    public int waiting() {
        return gate.read(waiters::size);
    }

    /** As {@link #acquire}, from the first of these lanes to grant a slot. It leaves the queues of the others. */
    static CompletableFuture<Slot> acquireAny(List<Lane> lanes) {
        if (lanes.size() == 1) {
            return lanes.getFirst().acquire();
        }
        var first = new CompletableFuture<Slot>();
        for (int i = 0; i < lanes.size() && !first.isDone(); i++) {
            CompletableFuture<Slot> asked = lanes.get(i).acquire();
            var _ = asked.thenAccept(slot -> {
                if (!first.complete(slot)) {
                    slot.close();
                }
            });
            var _ = first.whenComplete((_, _) -> asked.completeExceptionally(GRANTED_ELSEWHERE));
        }
        return first;
    }

    boolean wantsTurn() {
        return !waiters.isEmpty() && hasRoom();
    }

    boolean hasRoom() {
        return slots.isBelow(limit);
    }
}
