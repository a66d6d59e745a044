package dev.sluice.concurrent.flow;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.concurrent.Loops;
import dev.sluice.concurrent.ManualTimers;
import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.concurrent.reactor.Reactor;
import dev.sluice.testing.OnFiber;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How long flows take, on a clock that jumps ahead whenever every fiber is parked. */
@ExtendWith(OnFiber.class)
class FlowTimingTest {
    private interface Block {
        void run(Flow flow) throws Exception;
    }

    private final Reactor reactor = Reactor.on(Loops.TWO);
    private final ManualTimers timers = new ManualTimers();

    @ParameterizedTest
    @CsvSource({"1 2 3, 4", "3 1 1 1, 3"})
    void itIsAPoolAndNotASeriesOfBatches(String tasks, int expected) throws Exception {
        Duration took = time(2, flow -> {
            for (int seconds :
                    Arrays.stream(tasks.split(" ")).mapToInt(Integer::parseInt).toArray()) {
                flow.add(() -> Fibers.await(timers.after(ofSeconds(seconds))));
            }
            flow.await();
        });

        assertThat(took).hasSeconds(expected);
    }

    @Test
    void theCallbackFormParksItsFiberWhileTenAreOut() throws Exception {
        Duration took = time(10, flow -> {
            for (int file = 0; file < 25; file++) {
                setTimeout(flow.callback(), 1);
                assertThat(timers.now()).hasSeconds(file / 10);
                assertThat(timers.pending()).isLessThanOrEqualTo(10);
            }
            flow.await();
        });

        assertThat(took).hasSeconds(3);
    }

    @Test
    void awaitMissesATaskThatIsAddedInTheNextTick() throws Exception {
        Duration took = time(10, flow -> {
            nextTick(flow, _ -> setTimeout(flow.callback(), 1));
            flow.await();
        });

        assertThat(took).isZero();
    }

    @Test
    void forceWaitCatchesIt() throws Exception {
        Duration took = time(10, flow -> {
            nextTick(flow, _ -> {
                setTimeout(flow.callback(), 1);
                flow.doneAdding();
            });
            flow.forceWait();
        });

        assertThat(took).hasSeconds(1);
    }

    @Test
    void doneAddingMayComeBeforeForceWait() throws Exception {
        Duration took = time(10, flow -> {
            setTimeout(flow.callback(), 1);
            flow.doneAdding();
            flow.forceWait();
        });

        assertThat(took).hasSeconds(1);
    }

    @Test
    void forceWaitOutlastsItsTasksUntilDoneAddingComes() throws Exception {
        Duration took = time(10, flow -> {
            setTimeout(flow.callback(), 1);
            var _ = timers.after(Duration.ofHours(1)).thenRun(flow::doneAdding);
            flow.forceWait();
        });

        assertThat(took).hasHours(1);
    }

    @Test
    void forceWaitingFromACallbackFails() {
        assertThatThrownBy(() -> time(10, flow -> nextTick(flow, Flow::forceWait)))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("Only a fiber");
    }

    @Test
    void waitingFromACallbackFails() {
        assertThatThrownBy(() -> time(10, flow -> {
                    nextTick(flow, _ -> {
                        setTimeout(flow.callback(), 1);
                        flow.await();
                        flow.doneAdding();
                    });
                    flow.forceWait();
                }))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("Only a fiber", "vert.x-eventloop-thread");
    }

    @Test
    void aCallbackMayStartAFiberThatWaitsOnAnInnerFlow() throws Exception {
        Duration took = time(10, flow -> {
            nextTick(
                    flow,
                    _ -> reactor.fiber(() -> {
                        try (var inner = Flow.failFast(10)) {
                            setTimeout(inner.callback(), 1);
                            inner.await();
                        }
                        flow.doneAdding();
                        return true;
                    }));
            flow.forceWait();
        });

        assertThat(took).hasSeconds(1);
    }

    @Test
    void queueAndCallbackTakeTheSameTimeAloneOrTogether() throws Exception {
        Duration took = time(10, flow -> {
            flow.queue(timeout(1));
            flow.await();
            assertThat(timers.now()).hasSeconds(1);

            setTimeout(flow.callback(), 1);
            flow.await();
            assertThat(timers.now()).hasSeconds(2);

            setTimeout(flow.callback(), 1);
            flow.queue(timeout(1));
            flow.await();
        });

        assertThat(took).hasSeconds(3);
    }

    @Test
    void addingPastTheLimitFromACallbackFailsOnTheThird() {
        assertThatThrownBy(() -> time(2, flow -> {
                    nextTick(flow, _ -> {
                        setTimeout(flow.callback(), 1);
                        setTimeout(flow.callback(), 2);
                        setTimeout(flow.callback(), 3);
                        flow.doneAdding();
                    });
                    flow.forceWait();
                }))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("limit of 2", "vert.x-eventloop-thread", "queue()");
        assertThat(timers.pending()).isEqualTo(2);
    }

    @Test
    void queueingPastTheLimitFromACallbackTakesFourSeconds() throws Exception {
        Duration took = time(2, flow -> {
            nextTick(flow, _ -> {
                flow.queue(timeout(1));
                flow.queue(timeout(2));
                flow.queue(timeout(3));
                flow.doneAdding();
            });
            flow.forceWait();
        });

        assertThat(took).hasSeconds(4);
    }

    @Test
    void aRaisedLimitAppliesAtOnce() throws Exception {
        Duration took = time(1, flow -> {
            for (int task = 0; task < 3; task++) {
                flow.queue(timeout(10));
            }
            Fibers.await(timers.after(ofSeconds(1)));
            flow.setMaxParallel(3);
            flow.await();
        });

        assertThat(took).hasSeconds(11);
    }

    @Test
    void oneKeyCanBeAwaitedWhileTheRestRunOn() throws Exception {
        record User(String name, int age) {}
        Key<User> user = Key.named("user");

        Duration took = time(10, flow -> {
            flow.queue(timeout(9));
            CompletableFuture<User> done = flow.callback(user);
            var _ = timers.after(ofSeconds(1)).thenRun(() -> done.complete(new User("ada", 36)));
            assertThat(flow.await(user)).isEqualTo(new User("ada", 36));
        });

        assertThat(took).hasSeconds(1);
    }

    @Test
    void aTimeoutCountsFromTheStartOfTheTaskAndNotFromItsQueueing() {
        assertThatThrownBy(() -> time(1, flow -> {
                    flow.queue(timeout(5));
                    flow.queue(timeout(1).timeout(ofSeconds(2), timers));
                    flow.queue(Work.of(() -> Fibers.await(new CompletableFuture<String>()))
                            .key(Key.named("stuck"))
                            .timeout(ofSeconds(2), timers));
                    flow.await();
                }))
                .cause()
                .isInstanceOf(TimeoutException.class)
                .hasMessage("The task 'stuck' took over 2000 ms");
        assertThat(timers.now()).hasSeconds(8);
    }

    @Test
    void nestedFlowsDoNotDeadlockAtALimitOfOne() throws Exception {
        Duration took = time(1, flow -> {
            for (int task = 0; task < 2; task++) {
                flow.add(() -> {
                    try (var inner = Flow.failFast(1)) {
                        inner.add(timeout(1));
                        inner.add(timeout(1));
                        inner.await();
                    }
                });
            }
            flow.await();
        });

        assertThat(took).hasSeconds(4);
    }

    /** The time at which the block ends. */
    private Duration time(int maxParallel, Block block) throws InterruptedException {
        return Fibers.await(reactor.call(() -> {
            timers.drive(reactor);
            block.run(Flow.failFast(maxParallel));
            return timers.now();
        }));
    }

    private void nextTick(Flow flow, Block block) {
        reactor.later(() -> {
            try {
                block.run(flow);
            } catch (RuntimeException e) {
                throw e;
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
    }

    private void setTimeout(CompletableFuture<Boolean> callback, int seconds) {
        var _ = timers.after(ofSeconds(seconds)).thenRun(() -> callback.complete(true));
    }

    private Work<Boolean> timeout(int seconds) {
        return Work.callback(callback -> setTimeout(callback, seconds));
    }
}
