package dev.sluice.concurrent.reactor;

import static dev.sluice.concurrent.reactor.Fibers.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.concurrent.ManualTimers;
import dev.sluice.testing.OnFiber;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(OnFiber.class)
class FibersTest {
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();

    @Test
    void awaitsEachKindOfResult() throws Exception {
        assertThat(await(Uni.createFrom().item("uni"))).isEqualTo("uni");
        assertThat(await(Future.succeededFuture("future"))).isEqualTo("future");
        assertThat(await(CompletableFuture.completedStage("stage"))).isEqualTo("stage");
        assertThat(await(Fibers.uni(() -> "fiber"))).isEqualTo("fiber");
        assertThat(await(Uni.createFrom().<String>nullItem())).isNull();
    }

    @Test
    void anUncheckedFailureIsThrownAsItIsAndACheckedOneAsACause() {
        var unchecked = new ArithmeticException();
        var error = new AssertionError();
        var checked = new IOException();

        assertThatThrownBy(() -> await(Uni.createFrom().failure(unchecked))).isSameAs(unchecked);
        assertThatThrownBy(() -> await(Future.failedFuture(error))).isSameAs(error);
        assertThatThrownBy(() -> await(Fibers.uni(() -> {
                    throw checked;
                })))
                .isInstanceOf(CompletionException.class)
                .hasCause(checked);
    }

    @Test
    void waitingOutsideAFiberFailsBeforeAnythingStartsAndNamesTheThread() {
        var subscribed = new AtomicBoolean();
        var wait = new FutureTask<>(() -> await(Uni.createFrom().item(() -> subscribed.getAndSet(true))));

        Thread.ofPlatform().name("plain").start(wait);

        assertThatThrownBy(wait::get)
                .cause()
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("'plain'");
        assertThat(subscribed).isFalse();
    }

    @Test
    void cancellingAFiberCancelsTheUniThatItAwaits() throws Exception {
        var cancelled = new AtomicBoolean();
        Uni<String> never = Uni.createFrom().emitter(emitter -> {
            emitter.onTermination(() -> cancelled.set(true));
            started.complete(true);
        });
        Fiber<String> fiber = Fiber.start(() -> await(never));
        await(started);

        fiber.cancel();

        assertThatThrownBy(fiber::await).isInstanceOf(CancellationException.class);
        assertThat(cancelled).isTrue();
    }

    @Test
    void cancellingAUniInterruptsItsFiberAndTheBlockingWorkBelow() throws Exception {
        var stopped = new CompletableFuture<Throwable>();
        var subscription = Fibers.uni(() -> Fibers.blocking(() -> {
                    try {
                        started.complete(true);
                        new Semaphore(0).acquire();
                        return false;
                    } catch (InterruptedException e) {
                        return stopped.complete(e);
                    }
                }))
                .subscribe()
                .with(_ -> {});
        await(started);

        subscription.cancel();

        assertThat(await(stopped)).isInstanceOf(InterruptedException.class);
    }

    @Test
    void aCancelledFiberEndsOnlyWhenItsCodeHasStopped() throws Exception {
        var mayStop = new Semaphore(0);
        Fiber<String> fiber = Fiber.start(() -> {
            started.complete(true);
            mayStop.acquireUninterruptibly();
            return "finished anyway";
        });
        await(started);

        fiber.cancel();
        assertThat(fiber.result()).isNotDone();
        mayStop.release();

        assertThat(fiber.await()).isEqualTo("finished anyway");
    }

    @Test
    void aFiberThatEndsInTimeFreesItsTimer() throws Exception {
        var timers = new ManualTimers();
        Fiber<String> fiber = Fiber.start(() -> "quick");
        fiber.await();

        fiber.timeout(Duration.ofHours(1), timers);

        assertThat(timers.pending()).isZero();
    }
}
