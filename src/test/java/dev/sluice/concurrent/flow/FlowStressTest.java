package dev.sluice.concurrent.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.concurrent.Loops;
import dev.sluice.concurrent.reactor.Fiber;
import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.concurrent.reactor.Reactor;
import dev.sluice.testing.OnFiber;
import java.util.ArrayList;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real threads race here. The seed fixes what each of them tries, though not how they interleave. */
@ExtendWith(OnFiber.class)
class FlowStressTest {
    private static final int MAX = 6;
    private static final int PRODUCERS = 4;
    private static final int TASKS = 8_000;

    private final AtomicInteger inside = new AtomicInteger();
    private final AtomicInteger peak = new AtomicInteger();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void underCancelsFailuresAndLimitChangesEachTaskRunsOnceOrIsCancelled(int seed) throws Exception {
        Lane lane = new Gate(Lane.UNLIMITED).lane();
        var flow = Flow.collecting(lane);
        flow.setMaxParallel(MAX);
        var runs = new AtomicIntegerArray(TASKS);
        var tasks = new AtomicReferenceArray<Task<Integer>>(TASKS);
        var cancels = new AtomicIntegerArray(TASKS);
        var producers = new ArrayList<Fiber<Boolean>>();
        for (int producer = 0; producer < PRODUCERS; producer++) {
            int first = producer;
            var random = new Random(seed * 100L + producer);
            producers.add(Fiber.start(() -> {
                for (int next = first; next < TASKS; next += PRODUCERS) {
                    int id = next;
                    Callable<Integer> code = () -> {
                        runs.incrementAndGet(id);
                        work();
                        return id / (id % 7);
                    };
                    tasks.set(id, random.nextBoolean() ? flow.add(code) : flow.queue(code));
                    if (random.nextInt(5) == 0) {
                        int victim = Math.max(first, id - PRODUCERS * random.nextInt(3));
                        cancels.set(victim, 1);
                        tasks.get(victim).cancel();
                    }
                    if (random.nextInt(20) == 0) {
                        flow.setMaxParallel(1 + random.nextInt(MAX));
                    }
                }
                return true;
            }));
        }
        for (var producer : producers) {
            producer.await();
        }

        FlowException thrown = catchThrowableOfType(FlowException.class, flow::await);

        int failed = 0;
        for (int id = 0; id < TASKS; id++) {
            var result = tasks.get(id).result();
            assertThat(result).isDone();
            if (result.isCancelled()) {
                assertThat(cancels.get(id)).isOne();
                assertThat(runs.get(id)).isLessThanOrEqualTo(1);
            } else {
                assertThat(runs.get(id)).isOne();
                assertThat(result.isCompletedExceptionally()).isEqualTo(id % 7 == 0);
                failed += id % 7 == 0 ? 1 : 0;
            }
        }
        assertThat(thrown.count()).isEqualTo(failed);
        assertThat(peak.get()).isBetween(2, MAX);
        assertThat(lane.active() + lane.waiting()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void fibersThatAreInterruptedWhileTakingASlotLeakNone(boolean onReactor) throws Exception {
        var gate = new Gate(MAX);
        var reactor = Reactor.on(Loops.TWO);
        var random = new Random(4);
        for (int round = 0; round < 40; round++) {
            var fibers = new ArrayList<Fiber<Boolean>>();
            for (int index = 0; index < 50; index++) {
                Lane lane = gate.lane();
                Callable<Boolean> code = () -> {
                    for (int request = 0; request < 3; request++) {
                        try (var _ = lane.take()) {
                            work();
                        }
                    }
                    return true;
                };
                fibers.add(onReactor ? reactor.fiber(code) : Fiber.start(code));
            }
            for (var fiber : fibers) {
                gate.setLimit(1 + random.nextInt(MAX));
                fibers.get(random.nextInt(fibers.size())).cancel();
                // Any other failure is thrown from here.
                var _ = catchThrowableOfType(CancellationException.class, fiber::await);
            }
            assertThat(gate.active() + gate.waiting()).isZero();
        }
        assertThat(peak.get()).isBetween(2, MAX);
    }

    private void work() throws InterruptedException {
        peak.accumulateAndGet(inside.incrementAndGet(), Math::max);
        try {
            Fibers.blocking(() -> true);
        } finally {
            inside.decrementAndGet();
        }
    }
}
