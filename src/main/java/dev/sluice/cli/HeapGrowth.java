package dev.sluice.cli;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the heap near the size of what lives in it. The serial collector lets its old generation grow to the maximum, by
 * default a quarter of the machine's memory, before it first collects it. So this collects whenever the heap has grown.
 */
final class HeapGrowth {
    /** The launcher sets it together with the serial collector. Others look after this themselves. */
    static final String PROPERTY = "sluice.collect-on-growth";

    private static final Duration INTERVAL = Duration.ofMillis(250);

    /** Waiting this many times as long as a collection took bounds their share of the time, however much lives. */
    private static final int PAUSE_FACTOR = 20;

    private HeapGrowth() {}

    static void watch() {
        Thread.ofPlatform().name("sluice-heap").daemon().start(HeapGrowth::run);
    }

    private static void run() {
        Runtime runtime = Runtime.getRuntime();
        long size = runtime.totalMemory();
        while (!Thread.currentThread().isInterrupted()) {
            long took = 0;
            if (runtime.totalMemory() > size) {
                long start = System.nanoTime();
                runtime.gc();
                took = System.nanoTime() - start;
                size = runtime.totalMemory();
            }
            LockSupport.parkNanos(Math.max(INTERVAL.toNanos(), PAUSE_FACTOR * took));
        }
    }
}
