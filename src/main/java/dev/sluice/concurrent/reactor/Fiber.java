package dev.sluice.concurrent.reactor;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sequential code under way on a virtual thread. Safe from any thread.
 *
 * <p>Cancelling interrupts the code, and its outcome comes only when it has really stopped. Code that returns a value
 * in spite of the interrupt has succeeded.
 */
public final class Fiber<T extends @Nullable Object> {
    private final Callable<T> body;
    private final CompletableFuture<T> ended = new CompletableFuture<>();
    private @Nullable Thread thread;
    private @Nullable Throwable cancelled;

    Fiber(Callable<T> body) {
        this.body = body;
    }

    /** Starts a fiber that runs freely. {@link Reactor#fiber} starts one that takes turns. */
    public static <T extends @Nullable Object> Fiber<T> start(Callable<T> body) {
        var fiber = new Fiber<T>(body);
        Thread.startVirtualThread(fiber::run);
        return fiber;
    }

    /** Parks the calling fiber until this one ends, as {@link Fibers#await} does. An interrupt cancels this fiber. */
    public T await() throws InterruptedException {
        return Fibers.await(result());
    }

    /** The outcome, in a future of the caller's own. Cancelling that future cancels the fiber. */
    public CompletableFuture<T> result() {
        var result = new CompletableFuture<T>();
        onEnd((value, failure) -> {
            var _ = failure == null ? result.complete(value) : result.completeExceptionally(failure);
        });
        return Fibers.onCancel(result, this::cancel);
    }

    /** Calls back with the value or the failure once the code has stopped. The callback must not wait. */
    public void onEnd(BiConsumer<? super T, @Nullable Throwable> callback) {
        var _ = ended.whenComplete(callback);
    }

    /** Interrupts the code, or keeps it from starting. The fiber fails with a {@link CancellationException}. */
    public void cancel() {
        stop(new CancellationException("The fiber was cancelled"));
    }

    /** Gives the fiber a deadline, counted from now. It is then interrupted, and fails with a {@link TimeoutException}. */
    public Fiber<T> timeout(Duration limit) {
        return timeout(limit, Timers.SYSTEM);
    }

    /** As {@link #timeout(Duration)}, by other timers. */
    public Fiber<T> timeout(Duration limit, Timers timers) {
        CompletableFuture<?> timer = timers.after(limit);
        var _ = timer.thenRun(() -> stop(new TimeoutException("The fiber took over " + limit.toMillis() + " ms")));
        onEnd((_, _) -> timer.cancel(false));
        return this;
    }

    synchronized boolean wasCancelled() {
        return cancelled != null;
    }

    void run() {
        if (!enter()) {
            ended.completeExceptionally(leave(new CancellationException()));
            return;
        }
        T value;
        try {
            value = body.call();
        } catch (Throwable thrown) {
            ended.completeExceptionally(leave(thrown));
            return;
        }
        detach();
        ended.complete(value);
    }

    private synchronized void stop(Throwable reason) {
        if (cancelled == null) {
            cancelled = reason;
            if (thread != null) {
                thread.interrupt();
            }
        }
    }

    private synchronized boolean enter() {
        thread = Thread.currentThread();
        return cancelled == null;
    }

    /** The failure to report: once the fiber is cancelled, whatever its code throws is only a symptom. */
    private synchronized Throwable leave(Throwable thrown) {
        detach();
        if (cancelled == null) {
            return thrown;
        }
        cancelled.addSuppressed(thrown);
        return cancelled;
    }

    /** Other people's callbacks run on this thread next, and must not see an interrupt that was meant for the body. */
    private synchronized void detach() {
        thread = null;
        var _ = Thread.interrupted();
    }
}
