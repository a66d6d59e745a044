package dev.sluice.engine.background;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Lets other fibers run during a long loop. Nothing preempts a fiber, and working on files does not park one. */
public final class TimeSlice {
    private static final long LENGTH = TimeUnit.MILLISECONDS.toNanos(3);

    private long start = System.nanoTime();

    /** Call it at each step. It parks, since fibers that only yield can keep a carrier among themselves. */
    public void check() {
        if (System.nanoTime() - start > LENGTH) {
            LockSupport.parkNanos(1);
            start = System.nanoTime();
        }
    }
}
