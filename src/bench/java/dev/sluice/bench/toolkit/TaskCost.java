package dev.sluice.bench.toolkit;

import dev.sluice.concurrent.flow.Flow;
import dev.sluice.concurrent.flow.Work;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * What a limiter adds to a task that does next to nothing. The producer is a virtual thread, and so is each task, except
 * in the two benchmarks whose tasks are Unis that are ready at once.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(TaskCost.TASKS)
@Warmup(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
        value = 1,
        jvmArgs = {"-Xms512m", "-Xmx512m", "-Djmh.executor=VIRTUAL", "--sun-misc-unsafe-memory-access=allow"})
public class TaskCost {
    static final int TASKS = 10_000;
    private static final int LIMIT = 64;

    /** Whether tasks sleep, nine for 1 ms and the tenth for 20 ms. Only a limiter that keeps its pool full does well. */
    @Param("false")
    public boolean uneven;

    private final Executor virtualThreads = Thread::startVirtualThread;
    private final LongAdder ran = new LongAdder();
    private final AtomicInteger started = new AtomicInteger();

    @Benchmark
    public long flow() throws InterruptedException {
        try (var flow = Flow.failFast(LIMIT)) {
            for (int task = 0; task < TASKS; task++) {
                flow.add(this::task);
            }
            flow.await();
        }
        return checked();
    }

    @Benchmark
    public long semaphore() throws InterruptedException {
        var slots = new Semaphore(LIMIT);
        for (int task = 0; task < TASKS; task++) {
            slots.acquire();
            virtualThreads.execute(() -> {
                try {
                    task();
                } finally {
                    slots.release();
                }
            });
        }
        slots.acquire(LIMIT);
        return checked();
    }

    @Benchmark
    public long mapConcurrent() {
        IntStream.range(0, TASKS)
                .boxed()
                .gather(Gatherers.mapConcurrent(LIMIT, _ -> task()))
                .forEach(_ -> {});
        return checked();
    }

    @Benchmark
    public long merge() {
        return merged(Uni.createFrom().item(this::task).runSubscriptionOn(virtualThreads));
    }

    @Benchmark
    public long flowOfUnis() throws InterruptedException {
        Work<Boolean> work = Work.uni(Uni.createFrom().item(this::task));
        try (var flow = Flow.failFast(LIMIT)) {
            for (int task = 0; task < TASKS; task++) {
                flow.add(work);
            }
            flow.await();
        }
        return checked();
    }

    @Benchmark
    public long mergeOfUnis() {
        return merged(Uni.createFrom().item(this::task));
    }

    private long merged(Uni<Boolean> task) {
        Multi.createFrom()
                .range(0, TASKS)
                .onItem()
                .transformToUni(_ -> task)
                .merge(LIMIT)
                .collect()
                .last()
                .await()
                .indefinitely();
        return checked();
    }

    private boolean task() {
        if (uneven) {
            sleep(started.getAndIncrement() % 10 == 0 ? 20 : 1);
        }
        ran.increment();
        return true;
    }

    private static void sleep(int millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private long checked() {
        long count = ran.sumThenReset();
        if (count != TASKS) {
            throw new AssertionError(count + " of " + TASKS + " tasks ran");
        }
        return count;
    }
}
