package dev.sluice.concurrent.reactor;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One fiber's place in its reactor's queue. The reactor gives it the turn, and the fiber hands the turn back. */
final class Turn implements Ticks.Job {
    private static final ScopedValue<Turn> CURRENT = ScopedValue.newInstance();

    final Reactor reactor;
    final Thread thread;
    private final Ticks ticks;
    private final Semaphore given = new Semaphore(0);

    Turn(Reactor reactor, Ticks ticks, String name, Runnable body) {
        this.reactor = reactor;
        this.ticks = ticks;
        this.thread = Thread.ofVirtual().name(name).unstarted(() -> {
            try {
                ScopedValue.where(CURRENT, this).run(body);
            } finally {
                ticks.handBack();
            }
        });
    }

    /** The caller's turn, or null if no reactor started the caller. */
    static @Nullable Turn current() {
        return CURRENT.isBound() ? CURRENT.get() : null;
    }

    void give() {
        if (thread.isAlive()) {
            given.release();
        } else {
            thread.start();
        }
    }

    /**
     * Lets the others run until the future is done. Even an interrupted fiber waits for its turn before it throws, so
     * that its catch and finally blocks never run beside another fiber.
     *
     * @param atOnce whether to go on straight after the callback that completes the future, and not in the next tick
     */
    void yieldUntil(CompletableFuture<?> future, boolean atOnce) throws InterruptedException {
        reactor.record(TraceEvent.Kind.YIELD);
        var woken = new AtomicBoolean();
        var _ = future.whenComplete((_, _) -> wake(woken, atOnce));
        ticks.handBack();
        try {
            given.acquire();
        } catch (InterruptedException e) {
            wake(woken, false);
            given.acquireUninterruptibly();
            throw e;
        } finally {
            reactor.record(TraceEvent.Kind.RESUME);
        }
    }

    private void wake(AtomicBoolean woken, boolean atOnce) {
        if (woken.compareAndSet(false, true)) {
            ticks.add(this, atOnce ? Ticks.When.AT_ONCE : Ticks.When.NEXT_TICK);
        }
    }
}
