package dev.sluice.concurrent.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.concurrent.reactor.Fiber;
import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.testing.OnFiber;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(OnFiber.class)
class FlowTest {
    private final Lane lane = new Gate(2).lane();
    private final RuntimeException failure = new ArithmeticException("broken");
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();

    @Test
    void failingFastCancelsTheRunningAndNeverStartsTheQueued() throws Exception {
        var flow = Flow.failFast(lane);
        var queuedRan = new AtomicBoolean();
        CompletableFuture<String> running = flow.callback();
        CompletableFuture<String> failing = flow.callback();
        Task<Boolean> queued = flow.queue(() -> queuedRan.getAndSet(true));

        failing.completeExceptionally(failure);

        assertThatThrownBy(flow::forceWait).isSameAs(failure);
        assertThatThrownBy(() -> flow.add(() -> "more")).isSameAs(failure);
        assertThat(flow.queue(() -> queuedRan.getAndSet(true)).result()).isCancelled();
        assertThat(running).isCancelled();
        assertThat(queued.result()).isCancelled();
        assertThat(queuedRan).isFalse();
        assertThat(lane.active()).isZero();
    }

    @Test
    void workWithSeveralLanesTakesTheFirstFreeSlotAndLeavesTheOtherQueues() throws Exception {
        var shared = new Gate(0);
        Lane common = shared.lane();
        Lane reserve = new Gate(1).lane();
        var flow = Flow.collecting(lane);
        var running = new ArrayList<CompletableFuture<String>>();
        Work<String> work = Work.<String>callback(running::add).via(common, reserve);

        var _ = flow.add(work);
        var _ = flow.queue(work);
        Task<String> cancelled = flow.queue(work);
        assertThat(List.of(running.size(), flow.unfinished(), common.waiting(), reserve.waiting()))
                .containsExactly(1, 3, 2, 2);

        cancelled.cancel();
        shared.setLimit(5);
        assertThat(List.of(running.size(), common.active(), reserve.waiting(), lane.active()))
                .containsExactly(2, 1, 0, 0);

        running.forEach(done -> done.complete("done"));
        assertThat(List.of(flow.unfinished(), common.active(), reserve.active()))
                .containsOnly(0);
    }

    @Test
    void aProducerThatIsParkedAtTheLimitHearsOfTheFailure() throws Exception {
        var flow = Flow.failFast(lane);
        CompletableFuture<String> failing = flow.callback();
        var _ = flow.callback();
        var producer = Fiber.start(() -> flow.add(() -> "third"));
        Awaitility.await().until(() -> lane.waiting() == 1);

        failing.completeExceptionally(failure);

        assertThatThrownBy(producer::await).isSameAs(failure);
    }

    @Test
    void collectingRunsEveryTaskAndKeepsTheFirstFailures() throws Exception {
        try (var flow = Flow.collecting(3)) {
            for (int task = 0; task < 150; task++) {
                flow.add(Work.uni(Uni.createFrom().failure(new ArithmeticException("task " + task))));
            }
            Task<String> last = flow.add(() -> "fine");

            assertThatThrownBy(flow::await).isInstanceOfSatisfying(FlowException.class, thrown -> {
                assertThat(thrown.count()).isEqualTo(150);
                assertThat(thrown.failures()).hasSize(100).first().hasToString("java.lang.ArithmeticException: task 0");
            });
            assertThat(last.await()).isEqualTo("fine");
        }
    }

    @Test
    void aCancelledTaskKeepsItsSlotUntilItHasStoppedAndIsNoFailure() throws Exception {
        var flow = Flow.failFast(lane);
        var mayStop = new Semaphore(0);
        Task<?> task = flow.add(() -> {
            started.complete(true);
            mayStop.acquireUninterruptibly();
            throw failure;
        });
        Fibers.await(started);

        task.cancel();
        assertThat(lane.active()).isOne();
        mayStop.release();

        flow.await();
        assertThat(lane.active()).isZero();
        assertThat(task.result()).isCancelled();
    }

    @Test
    void noTaskOutlivesTheBlockEvenWhenItsOwnerIsInterrupted() throws Exception {
        var cleanedUp = new AtomicBoolean();
        Fiber<Boolean> owner = Fiber.start(() -> {
            try (var flow = Flow.failFast(lane)) {
                flow.add(() -> {
                    try {
                        started.complete(true);
                        new Semaphore(0).acquire();
                    } finally {
                        cleanedUp.set(true);
                    }
                });
                flow.await();
                return true;
            }
        });
        Fibers.await(started);

        owner.cancel();

        assertThatThrownBy(owner::await).isInstanceOf(CancellationException.class);
        assertThat(cleanedUp).isTrue();
        assertThat(lane.active()).isZero();
    }

    @Test
    void anOpenFlowLetsGoOfEveryResultThatHasNoKey() throws Exception {
        try (var flow = Flow.failFast(lane)) {
            var _ = flow.callback();
            Key<Object> key = Key.named("kept");
            var keyed =
                    new WeakReference<>(flow.add(Work.of(Object::new).key(key)).await());
            var plain = new WeakReference<>(flow.add(Work.of(Object::new)).await());

            Awaitility.await().until(() -> {
                System.gc();
                return plain.refersTo(null);
            });

            assertThat(flow.await(key)).isSameAs(keyed.get());
        }
    }

    @Test
    void misuseIsNamedAndCostsNoSlot() throws Exception {
        var flow = Flow.collecting(lane);
        Key<String> key = Key.named("user");
        assertThatThrownBy(() -> flow.await(key)).hasMessageContaining("no task with the key 'user'");
        flow.add(Work.of(() -> "ada").key(key));
        assertThatThrownBy(() -> flow.add(Work.of(() -> "again").key(key))).hasMessageContaining("already has");
        flow.doneAdding();
        assertThatThrownBy(() -> flow.add(() -> "late")).hasMessageContaining("doneAdding");
        assertThatThrownBy(() -> flow.queue(() -> "late")).hasMessageContaining("doneAdding");
        assertThatThrownBy(() -> Flow.failFast(0)).hasMessageContaining("at least 1");

        flow.forceWait();

        assertThat(flow.await(key)).isEqualTo("ada");
        assertThat(lane.active()).isZero();
    }

    @Test
    void uniCodeIsLimitedLazilyAndCancellingFreesTheSlot() {
        var flow = Flow.failFast(1);
        List<UniEmitter<? super String>> subscribed = new ArrayList<>();
        Uni<String> call = flow.limit(Uni.createFrom().<String>emitter(subscribed::add));
        assertThat(subscribed).isEmpty();

        var first = call.subscribeAsCompletionStage();
        var second = call.subscribeAsCompletionStage();
        var done = flow.whenDone().subscribeAsCompletionStage();
        flow.doneAdding();
        assertThat(subscribed).hasSize(1);
        first.cancel(true);
        assertThat(done).isNotDone();
        subscribed.get(1).complete("answer");

        assertThat(second).isCompletedWithValue("answer");
        assertThat(done).isCompleted();
    }
}
