package dev.sluice.bench.toolkit;

import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.concurrent.reactor.Reactor;
import io.vertx.core.Vertx;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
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

/** One empty step of a three-step chain on a reactor, as a callback and in a fiber that takes turns. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(StepCost.CHAINS * StepCost.STEPS)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
        value = 1,
        jvmArgs = {"-Xms512m", "-Xmx512m", "--sun-misc-unsafe-memory-access=allow"})
public class StepCost {
    static final int CHAINS = 1_000;
    static final int STEPS = 3;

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
    public void callbacks() {
        run(STEPS, reactor -> reactor.later(() -> reactor.later(() -> reactor.later(() -> {}))));
    }

    @Benchmark
    public void fiberwise() {
        run(
                STEPS,
                reactor -> reactor.fiber(() -> {
                    for (int step = 0; step < STEPS; step++) {
                        reactor.fiberwise(() -> true);
                    }
                    return true;
                }));
    }

    /** Each step takes two ticks: one for the answer, and one for the fiber to go on. */
    @Benchmark
    public void awaits() {
        run(
                2 * STEPS,
                reactor -> reactor.fiber(() -> {
                    for (int step = 0; step < STEPS; step++) {
                        var answer = new CompletableFuture<Boolean>();
                        reactor.later(() -> answer.complete(true));
                        Fibers.await(answer);
                    }
                    return true;
                }));
    }

    private void run(int lastTick, Consumer<Reactor> chain) {
        var reactor = Reactor.on(vertx);
        long ticks = reactor.run(() -> {
                    for (int started = 0; started < CHAINS; started++) {
                        chain.accept(reactor);
                    }
                })
                .join();
        if (ticks != lastTick) {
            throw new AssertionError("The chains ended on tick " + ticks);
        }
    }
}
