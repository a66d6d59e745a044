package dev.sluice.concurrent.flow;

import static dev.sluice.concurrent.Interleavings.check;
import static dev.sluice.concurrent.Interleavings.explore;
import static dev.sluice.concurrent.Interleavings.race;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class FlowInterleavingTest {
    @Test
    void tasksThatAreQueuedWhileOneEndsRunOnceAndWithinTheLimit() {
        explore(() -> {
            var flow = Flow.failFast(1);
            var running = new Job(flow);
            var first = new Job();
            var second = new Job();

            race(running::succeed, () -> {
                first.queue(flow);
                second.queue(flow);
            });

            check(first.starts() == 1 && second.starts() == 0, "only the first has started");
            first.succeed();
            check(second.starts() == 1 && flow.unfinished() == 1, "the second has its slot");
        });
    }

    @Test
    void theEndIsHeardWhenTheLastTaskAndTheProducerFinishAtOnce() {
        explore(() -> {
            // This is what a flow's waits stand on. They themselves need a fiber.
            var registry = new TaskRegistry(true);
            var last = new Task<String>(registry, null, new Job().work());
            registry.enter(last, null);
            var heard = new AtomicInteger();

            race(() -> last.end("done", null), () -> {
                var _ = registry.drained(true).thenRun(heard::incrementAndGet);
                registry.doneAdding();
            });

            check(heard.get() == 1, "the end was heard once");
        });
    }

    @Test
    void aTaskThatIsQueuedAsAnotherFailsDoesNotOutliveTheFlow() {
        explore(() -> {
            Lane lane = new Gate(2).lane();
            var flow = Flow.failFast(lane);
            var failing = new Job(flow);
            var late = new Job();

            race(failing::fail, () -> late.queue(flow));

            check(late.task.result().isCancelled(), "it was cancelled");
            checkIdle(flow, lane);
        });
    }

    @Test
    void aTaskThatIsCancelledAsItGetsItsSlotGivesItBack() {
        explore(() -> {
            Lane lane = new Gate(1).lane();
            var flow = Flow.failFast(lane);
            var running = new Job(flow);
            var next = new Job(flow);

            race(running::succeed, next.task::cancel);

            check(next.task.result().isCancelled(), "it was cancelled");
            check(next.starts() == 0 || next.done.isCancelled(), "if its work began, that was told");
            checkIdle(flow, lane);
        });
    }

    @Test
    void aTaskThatEndsAsItIsCancelledHasOneOutcomeForThoseWhoListen() {
        explore(() -> {
            Lane lane = new Gate(1).lane();
            var flow = Flow.failFast(lane);
            var job = new Job(flow);
            var heard = new AtomicInteger();

            race(job::succeed, flow::cancel, () -> job.task.onEnd((_, _) -> heard.incrementAndGet()));

            check(heard.get() == 1, "the end was heard once");
            checkIdle(flow, lane);
        });
    }

    @Test
    void aTaskThatTwoLanesGrantAtOnceTakesOneSlot() {
        explore(() -> {
            var one = new Gate(0);
            var other = new Gate(0);
            var job = new Job();
            Flow.failFast(1).queue(job.work().via(one.lane(), other.lane()));

            race(() -> one.setLimit(1), () -> other.setLimit(1));

            check(job.starts() == 1 && one.active() + other.active() == 1, "it runs once, in one slot");
            check(one.waiting() + other.waiting() == 0, "it has left both queues");
        });
    }

    private static void checkIdle(Flow flow, Lane lane) {
        check(flow.unfinished() == 0 && lane.active() == 0 && lane.waiting() == 0, "no task and no slot is left");
    }

    /** Callback work that the scenario ends by hand. */
    private static final class Job {
        private final AtomicInteger starts = new AtomicInteger();
        volatile CompletableFuture<String> done;
        volatile Task<String> task;

        Job() {}

        Job(Flow flow) {
            queue(flow);
        }

        Work<String> work() {
            return Work.callback(future -> {
                done = future;
                starts.incrementAndGet();
            });
        }

        void queue(Flow flow) {
            task = flow.queue(work());
        }

        int starts() {
            return starts.get();
        }

        void succeed() {
            done.complete("done");
        }

        void fail() {
            done.completeExceptionally(new IllegalStateException("failed"));
        }
    }
}
