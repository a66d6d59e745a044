package dev.sluice.concurrent.reactor;

import io.vertx.core.impl.ContextInternal;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A reactor's queue: runs one job at a time, tick by tick, from an event loop.
 *
 * <p>The loop never waits for a fiber. It gives the fiber the turn and goes back to its sockets; the fiber, when it
 * parks or ends, asks the loop to go on. Waking the loop costs far more than waking a fiber, so within a tick one fiber
 * passes the turn straight to the next.
 */
final class Ticks {
    private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    sealed interface Job permits Turn, Callback {}

    /** Code for the event loop. It must not throw. */
    non-sealed interface Callback extends Job {
        void run();
    }

    /** Only whoever has the turn can add to the tick under way; for anyone else, the first two mean the next tick. */
    enum When {
        AT_ONCE,
        THIS_TICK,
        NEXT_TICK,
        ALL_PARKED
    }

    private final ContextInternal context;
    private final Runnable onRest;
    private final ArrayDeque<Job> whenParked = new ArrayDeque<>();
    private ArrayDeque<Job> thisTick = new ArrayDeque<>();
    private ArrayDeque<Job> nextTick = new ArrayDeque<>();
    private long count;
    private boolean awake;
    private volatile @Nullable Thread holder;

    Ticks(ContextInternal context, Runnable onRest) {
        this.context = context;
        this.onRest = onRest;
    }

    synchronized long count() {
        return count;
    }

    synchronized boolean resting() {
        return !awake;
    }

    /** Counts from zero again, with this job as tick zero. */
    void restart(Job first) {
        synchronized (this) {
            count = 0;
            thisTick.add(first);
        }
        wake();
    }

    void add(Job job, When when) {
        boolean hasTurn = Thread.currentThread().equals(holder);
        synchronized (this) {
            switch (when) {
                case AT_ONCE, THIS_TICK -> {
                    if (!hasTurn) {
                        nextTick.add(job);
                    } else if (when == When.AT_ONCE) {
                        thisTick.addFirst(job);
                    } else {
                        thisTick.add(job);
                    }
                }
                case NEXT_TICK -> nextTick.add(job);
                case ALL_PARKED -> whenParked.add(job);
            }
        }
        if (!hasTurn) {
            wake();
        }
    }

    /** Called by the fiber that has the turn. */
    void handBack() {
        Turn next = pollTurn();
        if (next != null) {
            give(next);
        } else {
            holder = null;
            context.runOnContext(_ -> drain());
        }
    }

    private void give(Turn turn) {
        holder = turn.thread;
        turn.give();
    }

    private void wake() {
        synchronized (this) {
            if (awake) {
                return;
            }
            awake = true;
        }
        context.runOnContext(_ -> drain());
    }

    private void drain() {
        long start = System.nanoTime();
        do {
            switch (poll()) {
                case null -> {
                    onRest.run();
                    return;
                }
                case Turn turn -> {
                    give(turn);
                    return;
                }
                case Callback callback -> {
                    holder = Thread.currentThread();
                    callback.run();
                    holder = null;
                }
            }
        } while (System.nanoTime() - start < SLICE_NANOS);
        // Netty runs dozens of plain tasks in a row, but looks at its sockets and timers before a newly scheduled one.
        var _ = context.nettyEventLoop().schedule(() -> context.dispatch(_ -> drain()), 0, TimeUnit.NANOSECONDS);
    }

    private synchronized @Nullable Turn pollTurn() {
        return thisTick.peek() instanceof Turn ? (Turn) thisTick.remove() : null;
    }

    private synchronized @Nullable Job poll() {
        if (thisTick.isEmpty()) {
            if (nextTick.isEmpty() && !whenParked.isEmpty()) {
                nextTick.add(whenParked.remove());
            }
            if (nextTick.isEmpty()) {
                awake = false;
                return null;
            }
            ArrayDeque<Job> emptied = thisTick;
            thisTick = nextTick;
            nextTick = emptied;
            count++;
        }
        return thisTick.remove();
    }
}
