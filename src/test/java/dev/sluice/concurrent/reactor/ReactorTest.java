package dev.sluice.concurrent.reactor;

import static dev.sluice.concurrent.reactor.Fibers.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.concurrent.Loops;
import dev.sluice.concurrent.ManualTimers;
import dev.sluice.concurrent.reactor.TraceEvent.Kind;
import dev.sluice.testing.OnFiber;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(OnFiber.class)
class ReactorTest {
    private final Reactor reactor = Reactor.on(Loops.ONE);
    // Not thread-safe, on purpose: what a reactor runs never overlaps.
    private final List<String> log = new ArrayList<>();

    @Test
    void aRunThatSchedulesNothingEndsOnTickZero() throws Exception {
        assertThat(await(reactor.run(() -> note("Hello World")))).isZero();
        assertThat(log).containsExactly("Hello World@0");
    }

    @Test
    void callbacksScheduledTogetherShareATick() throws Exception {
        long ticks = await(reactor.run(
                () -> List.of("one", "two", "three").forEach(name -> reactor.later(() -> note(name)))));

        assertThat(ticks).isOne();
        assertThat(log).containsExactly("one@1", "two@1", "three@1");
    }

    @Test
    void nestedCallbacksTakeATickEachAndEveryRunCountsAfresh() throws Exception {
        for (int run = 0; run < 2; run++) {
            long ticks = await(reactor.run(() -> reactor.later(() -> {
                String one = "one-done";
                reactor.later(() -> {
                    String two = "two-" + one;
                    reactor.later(() -> note("three-" + two));
                });
            })));
            assertThat(ticks).isEqualTo(3);
        }
        assertThat(log).containsExactly("three-two-one-done@3", "three-two-one-done@3");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 100, 2_000})
    void anyNumberOfFiberwiseChainsEndsOnTickThree(int chains) throws Exception {
        long ticks =
                await(reactor.run(() -> IntStream.range(0, chains).forEach(_ -> reactor.fiber(() -> note(chain())))));

        assertThat(ticks).isEqualTo(3);
        assertThat(log).hasSize(chains).containsOnly("three-two-one-done@3");
    }

    @Test
    void fiberwiseOutsideAFiberFailsTheRunAndNamesTheThread() {
        var run = reactor.run(() -> {
            try {
                note(chain());
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });

        assertThatThrownBy(() -> await(run))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("vert.x-eventloop-thread");
    }

    @Test
    void whatFiberwiseWorkThrowsIsThrownAtTheWait() {
        var failure = new ArithmeticException();
        assertThatThrownBy(() -> await(reactor.call(() -> reactor.fiberwise(() -> {
                    throw failure;
                }))))
                .isSameAs(failure);
    }

    @Test
    void blockingWorkGoesToAThreadWhileTheReactorTicksOn() throws Exception {
        await(reactor.call(() -> {
            for (int id = 1; id <= 3; id++) {
                var ticked = new CountDownLatch(1);
                reactor.later(ticked::countDown);
                String result = "io " + id;
                log.add(Fibers.blocking(() -> {
                    ticked.await();
                    return result;
                }));
            }
            return true;
        }));

        assertThat(log).containsExactly("io 1", "io 2", "io 3");
    }

    @Test
    void aRunOutlastsOutstandingIo() throws Exception {
        var io = new CompletableFuture<String>();
        var parked = new CompletableFuture<Boolean>();
        var run = reactor.run(() -> {
            reactor.when(io, (value, _) -> log.add(value));
            reactor.whenParked(() -> parked.complete(true));
        });
        await(parked);
        await(Reactor.on(Loops.ONE).run(() -> {}));
        assertThat(run).isNotDone();
        assertThatThrownBy(() -> reactor.run(() -> {})).hasMessageContaining("already running");

        io.complete("answer");

        await(run);
        assertThat(log).containsExactly("answer");
    }

    @Test
    void aFiberThatKeepsItsTurnDoesNotBlockTheEventLoop() throws Exception {
        var loopRan = new CountDownLatch(1);
        long ticks = await(reactor.run(() -> reactor.fiber(() -> {
            reactor.later(() -> note("callback"));
            Loops.ONE.setTimer(1, _ -> loopRan.countDown());
            loopRan.await();
            return note("fiber");
        })));

        assertThat(ticks).isOne();
        assertThat(log).containsExactly("fiber@0", "callback@1");
    }

    @Test
    void fibersNeverOverlapHoweverTheyAreWokenOrCancelled() throws Exception {
        var inside = new AtomicInteger();
        var overlaps = new AtomicInteger();
        Runnable alone = () -> {
            overlaps.addAndGet(inside.incrementAndGet() - 1);
            LockSupport.parkNanos(1);
            inside.decrementAndGet();
        };
        await(reactor.run(() -> IntStream.range(0, 200).forEach(index -> {
            Fiber<Boolean> fiber = reactor.fiber(() -> {
                try {
                    for (int step = 0; step < 20; step++) {
                        Fibers.blocking(() -> true);
                        alone.run();
                    }
                    return true;
                } finally {
                    alone.run();
                }
            });
            if (index % 2 == 0) {
                fiber.timeout(Duration.ofMillis(index / 4 + 1));
            }
        })));

        assertThat(overlaps).hasValue(0);
    }

    @Test
    void whenParkedRunsOnceEveryFiberHasAsked() throws Exception {
        var asked = new ArrayList<Integer>();
        var bulk = new CompletableFuture<Integer>();
        await(reactor.run(() -> IntStream.range(0, 100)
                .forEach(id -> reactor.fiber(() -> {
                    for (int step = 0; step < id % 5; step++) {
                        reactor.fiberwise(() -> true);
                    }
                    if (asked.isEmpty()) {
                        reactor.whenParked(() -> bulk.complete(asked.size()));
                    }
                    asked.add(id);
                    return await(bulk);
                }))));

        assertThat(bulk).isCompletedWithValue(100);
    }

    @Test
    void aFailedFiberLeavesTheOthersAlone() throws Exception {
        String result = await(reactor.call(() -> {
            Fiber<String> broken = reactor.fiber(() -> {
                throw new ArithmeticException();
            });
            assertThatThrownBy(broken::await).isInstanceOf(ArithmeticException.class);
            return chain();
        }));

        assertThat(result).isEqualTo("three-two-one-done");
    }

    @Test
    void aDeadlineInterruptsTheFiberAndCancelsWhatItAwaits() {
        var timers = new ManualTimers();
        var never = new CompletableFuture<String>();
        var run = reactor.call(() -> {
            timers.drive(reactor);
            return reactor.fiber(() -> await(never))
                    .timeout(Duration.ofSeconds(2), timers)
                    .await();
        });

        assertThatThrownBy(() -> await(run)).hasCauseInstanceOf(TimeoutException.class);
        assertThat(never).isCancelled();
        assertThat(timers.now()).hasSeconds(2);
    }

    @Test
    void cancellingARunCancelsItsFibersAndStages() throws Exception {
        var awaited = new CompletableFuture<String>();
        var outstanding = new CompletableFuture<String>();
        var started = new CompletableFuture<Fiber<String>>();
        var run = reactor.call(() -> {
            reactor.when(outstanding, (_, _) -> {});
            Fiber<String> child = reactor.fiber(() -> await(awaited));
            reactor.whenParked(() -> started.complete(child));
            return "done";
        });
        Fiber<String> child = await(started);

        run.cancel(true);

        assertThatThrownBy(child::await).isInstanceOf(CancellationException.class);
        assertThat(awaited).isCancelled();
        assertThat(outstanding).isCancelled();
    }

    @Test
    void aCallbackThatThrowsEndsTheRunAfterItsFibersHaveCleanedUp() {
        var failure = new ArithmeticException();
        var run = reactor.run(() -> {
            reactor.fiber(() -> {
                try {
                    return await(new CompletableFuture<String>());
                } finally {
                    log.add(reactor.fiberwise(() -> "cleaned up"));
                }
            });
            reactor.later(() -> {
                throw failure;
            });
            reactor.later(() -> log.add("dropped"));
        });

        assertThatThrownBy(() -> await(run)).isSameAs(failure);
        assertThat(log).containsExactly("cleaned up");
    }

    @Test
    void theTraceNamesEachEventsFiberAndCallSite() throws Exception {
        var trace = new ArrayList<TraceEvent>();

        await(reactor.trace(trace::add).run(() -> reactor.fiber(() -> reactor.fiberwise(() -> "one"))));

        assertThat(trace)
                .extracting(TraceEvent::tick, TraceEvent::thread, TraceEvent::kind)
                .containsExactly(
                        tuple(0L, "vert.x-eventloop-thread-0", Kind.SCHEDULE),
                        tuple(0L, "fiber-1", Kind.SCHEDULE),
                        tuple(0L, "fiber-1", Kind.YIELD),
                        tuple(1L, "fiber-1", Kind.RESUME));
        assertThat(trace).allSatisfy(event -> assertThat(event.site()).matches("ReactorTest.java:\\d+"));
    }

    private String chain() throws InterruptedException {
        String one = reactor.fiberwise(() -> "one-done");
        String two = reactor.fiberwise(() -> "two-" + one);
        return reactor.fiberwise(() -> "three-" + two);
    }

    private boolean note(String what) {
        return log.add(what + "@" + reactor.tick());
    }
}
