package dev.sluice.concurrent.flow;

import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.concurrent.reactor.Reactor;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One piece of {@link Work} in a {@link Flow}: waiting for a slot, running, or ended. Safe from any thread. */
public final class Task<T extends @Nullable Object> {
    final TaskRegistry.Entry entry;

    private final TaskRegistry registry;
    private final @Nullable Reactor reactor;
    private final Work<T> work;
    private final CompletableFuture<T> ended = new CompletableFuture<>();

    // Set before the work starts and read after it ends, so they need no lock.
    private @Nullable Slot slot;
    private @Nullable CompletableFuture<?> timer;

    private @Nullable Runnable stopper;
    private volatile @Nullable Throwable stopReason;

    Task(TaskRegistry registry, @Nullable Reactor reactor, Work<T> work) {
        this.entry = new TaskRegistry.Entry(registry);
        this.registry = registry;
        this.reactor = reactor;
        this.work = work;
    }

    /** Parks the calling fiber until this task ends, as {@link Fibers#await} does. An interrupt cancels the task. */
    public T await() throws InterruptedException {
        return Fibers.await(result());
    }

    /** The outcome, in a future of the caller's own. Cancelling that future cancels the task. */
    public CompletableFuture<T> result() {
        var result = new CompletableFuture<T>();
        onEnd((value, failure) -> {
            var _ = failure == null ? result.complete(value) : result.completeExceptionally(failure);
        });
        var _ = result.whenComplete((_, _) -> {
            if (result.isCancelled()) {
                cancel();
            }
        });
        return result;
    }

    /** Calls back with the value or the failure once the task has ended. The callback must not wait. */
    public void onEnd(BiConsumer<? super T, @Nullable Throwable> callback) {
        var _ = ended.whenComplete(callback);
    }

    /** Takes the task out of the queue, or stops it. Its flow does not count that as a failure. */
    public void cancel() {
        stop(new CancellationException("The task was cancelled"));
    }

    void startWhenGranted(CompletableFuture<Slot> asked) {
        stopWith(() -> asked.cancel(false));
        var _ = asked.whenComplete((granted, cancelled) -> {
            if (cancelled == null) {
                start(granted);
            } else {
                fail(cancelled);
            }
        });
    }

    void start(Slot granted) {
        slot = granted;
        // A flow that stops cancels its tasks one by one, and the slot of one may reach another that is still to come.
        if (stopReason != null || registry.stopped()) {
            cancel();
            fail(new CancellationException());
            return;
        }
        try {
            startTimer();
            stopWith(work.starter.start(reactor, this));
        } catch (Throwable thrown) {
            fail(thrown);
        }
    }

    void end(T value, @Nullable Throwable failure) {
        if (failure != null) {
            fail(failure);
            return;
        }
        release();
        ended.complete(value);
        entry.leave();
    }

    private void fail(Throwable thrown) {
        Throwable reason = stopReason;
        Throwable failure = reason == null ? thrown : reason;
        // The flow hears first, so that one that fails fast does not give this slot to the next task.
        if (!(reason instanceof CancellationException)) {
            registry.failed(failure);
        }
        release();
        ended.completeExceptionally(failure);
        entry.leave();
    }

    private void startTimer() {
        Work.Timeout timeout = work.timeout;
        if (timeout == null) {
            return;
        }
        CompletableFuture<?> started = timeout.timers().after(timeout.limit());
        timer = started;
        String name = work.key == null ? "A task" : "The task '" + work.key + "'";
        var _ = started.thenRun(() ->
                stop(new TimeoutException(name + " took over " + timeout.limit().toMillis() + " ms")));
    }

    private void release() {
        if (timer != null) {
            timer.cancel(false);
        }
        if (slot != null) {
            slot.close();
        }
    }

    void stop(Throwable reason) {
        Runnable action;
        synchronized (this) {
            if (stopReason != null || ended.isDone()) {
                return;
            }
            stopReason = reason;
            action = stopper;
        }
        if (action != null) {
            action.run();
        }
    }

    /** Says how to stop the task in its present stage, and does so at once if that has been asked for already. */
    private void stopWith(Runnable action) {
        synchronized (this) {
            if (stopReason == null) {
                stopper = action;
                return;
            }
        }
        action.run();
    }
}
