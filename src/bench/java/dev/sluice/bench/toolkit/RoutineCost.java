package dev.sluice.bench.toolkit;

import dev.sluice.concurrent.routine.Routines;
import io.vertx.core.Vertx;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.awaitility.Awaitility;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** A job of ten empty steps, as a routine and as a virtual thread that yields after each step. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(RoutineCost.JOBS)
@Warmup(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
        value = 1,
        jvmArgs = {"-Xms512m", "-Xmx512m", "--sun-misc-unsafe-memory-access=allow"})
public class RoutineCost {
    static final int JOBS = 100_000;
    private static final int STEPS = 10;
    private static final Duration NAP = Duration.ofHours(1);

    private Vertx vertx;

    @Setup
    public void start() {
        vertx = Vertx.vertx();
    }

    @TearDown
    public void stop() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }

    @Benchmark
    public void routines() {
        try (var routines = Routines.on(vertx)) {
            routines.<Integer, Integer>goAll(Collections.nCopies(JOBS, 0), routine -> {
                        if (routine.state() == STEPS) {
                            routine.finish(STEPS);
                        } else {
                            routine.update(routine.state() + 1);
                        }
                    })
                    .forEach(CompletableFuture::join);
        }
    }

    @Benchmark
    @SuppressWarnings("ThreadPriorityCheck") // The cost of yielding is what is measured.
    public void virtualThreads() throws InterruptedException {
        var ended = new CountDownLatch(JOBS);
        for (int job = 0; job < JOBS; job++) {
            Thread.startVirtualThread(() -> {
                for (int step = 0; step < STEPS; step++) {
                    Thread.yield();
                }
                ended.countDown();
            });
        }
        ended.await();
    }

    /** The CPU time that the event loops use while every routine sleeps. */
    Duration cpuWhileAsleep(Duration watched) throws InterruptedException {
        try (var routines = Routines.on(vertx)) {
            Set<Thread> loops = putToSleep(routines);
            long before = cpuNanos(loops);
            Thread.sleep(watched);
            return Duration.ofNanos(cpuNanos(loops) - before);
        }
    }

    /** The heap that each holds, its timer included. */
    long bytesPerSleepingRoutine() throws InterruptedException {
        long before = liveHeap();
        try (var routines = Routines.on(vertx)) {
            putToSleep(routines);
            return (liveHeap() - before) / JOBS;
        }
    }

    /** The same for a thread with next to nothing on its stack, which is the least that one can hold. */
    long bytesPerSleepingThread() throws InterruptedException {
        var threads = new Thread[JOBS];
        long before = liveHeap();
        Arrays.setAll(threads, _ -> Thread.startVirtualThread(() -> LockSupport.parkNanos(NAP.toNanos())));
        Awaitility.await()
                .until(() ->
                        Arrays.stream(threads).allMatch(thread -> thread.getState() == Thread.State.TIMED_WAITING));
        long bytes = (liveHeap() - before) / JOBS;
        for (Thread thread : threads) {
            LockSupport.unpark(thread);
            thread.join();
        }
        return bytes;
    }

    /** Starts the routines, and gives the threads that stepped them. */
    private static Set<Thread> putToSleep(Routines routines) throws InterruptedException {
        Set<Thread> loops = ConcurrentHashMap.newKeySet();
        var asleep = new CountDownLatch(JOBS);
        var _ = routines.goAll(Collections.nCopies(JOBS, 0), routine -> {
            routine.sleep(NAP);
            loops.add(Thread.currentThread());
            asleep.countDown();
        });
        asleep.await();
        return loops;
    }

    private static long cpuNanos(Set<Thread> threads) {
        return threads.stream()
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId()))
                .sum();
    }

    private static long liveHeap() {
        var memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed();
    }
}
