package dev.sluice.concurrent;

import java.util.concurrent.atomic.AtomicReference;
import org.jetbrains.lincheck.Lincheck;

/**
 * Runs a scenario many times under Lincheck's model checker, which switches threads at another point each time, in a fixed
 * order. A failure shows the switches that led to it. Lincheck cannot steer virtual threads, so scenarios start none.
 */
public final class Interleavings {
    private static final int SCHEDULES = Integer.getInteger("interleavings", 100);

    private Interleavings() {}

    public static void explore(Runnable scenario) {
        Lincheck.runConcurrentTest(SCHEDULES, scenario);
    }

    /** Runs each action on a thread of its own, and waits for all. */
    public static void race(Runnable... actions) {
        var failure = new AtomicReference<Throwable>();
        var threads = new Thread[actions.length];
        for (int i = 0; i < actions.length; i++) {
            Runnable action = actions[i];
            threads[i] = new Thread(() -> {
                try {
                    action.run();
                } catch (RuntimeException | AssertionError e) {
                    failure.set(e);
                }
            });
            threads[i].start();
        }
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        if (failure.get() != null) {
            throw new AssertionError(failure.get());
        }
    }

    /** A plain assertion. Lincheck would explore the insides of AssertJ's too. */
    public static void check(boolean holds, String claim) {
        if (!holds) {
            throw new AssertionError("Untrue: " + claim);
        }
    }
}
