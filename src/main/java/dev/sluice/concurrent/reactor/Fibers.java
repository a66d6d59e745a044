package dev.sluice.concurrent.reactor;

import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * The bridge from asynchronous results to sequential code. A fiber is any virtual thread.
 *
 * <p>Every {@code await} parks the calling fiber until the result is in. An unchecked failure is thrown as it is, and a
 * checked one as the cause of a {@link CompletionException}. Interrupting the fiber cancels what it waits for, where
 * that can be cancelled. A fiber that a {@link Reactor} started gives up its turn while it waits.
 */
public final class Fibers {
    private Fibers() {}

    /**
     * Waits for a stage.
     *
     * @throws IllegalStateException at once, if the caller is not a fiber
     */
    public static <T extends @Nullable Object> T await(CompletionStage<T> stage) throws InterruptedException {
        requireFiber();
        return park(stage.toCompletableFuture(), false);
    }

    /** Waits for a Vert.x future. Those cannot be cancelled, so after an interrupt the caller must stop the work. */
    public static <T extends @Nullable Object> T await(Future<T> future) throws InterruptedException {
        return await(future.toCompletionStage());
    }

    /** Subscribes to a Uni and waits for its item. */
    public static <T extends @Nullable Object> T await(Uni<T> uni) throws InterruptedException {
        requireFiber();
        return await(uni.subscribeAsCompletionStage());
    }

    /** Parks this fiber for a time. Unlike {@link Thread#sleep}, it lets the rest of its reactor run. */
    public static void sleep(Duration time) throws InterruptedException {
        requireFiber();
        var _ = await(Timers.SYSTEM.after(time));
    }

    /** Hands work that blocks to a thread of its own, and waits for it while the rest of the reactor runs. */
    public static <T extends @Nullable Object> T blocking(Callable<T> work) throws InterruptedException {
        requireFiber();
        return Fiber.start(work).await();
    }

    /** The bridge the other way: each subscription runs the code on a new fiber, and cancelling interrupts it. */
    public static <T extends @Nullable Object> Uni<T> uni(Callable<T> body) {
        return Uni.createFrom().emitter(emitter -> {
            Fiber<T> fiber = Fiber.start(body);
            emitter.onTermination(fiber::cancel);
            fiber.onEnd((value, failure) -> {
                if (failure == null) {
                    emitter.complete(value);
                } else if (!fiber.wasCancelled()) {
                    emitter.fail(failure);
                }
            });
        });
    }

    /** Fails unless the caller may wait. */
    public static void requireFiber() {
        Thread thread = Thread.currentThread();
        if (!thread.isVirtual()) {
            throw new IllegalStateException(
                    "Only a fiber (a virtual thread) can wait, and this is the thread '" + thread.getName() + "'");
        }
    }

    static <T extends @Nullable Object> T park(CompletableFuture<T> future, boolean resumeAtOnce)
            throws InterruptedException {
        try {
            Turn turn = future.isDone() ? null : Turn.current();
            if (turn != null) {
                turn.yieldUntil(future, resumeAtOnce);
            }
            return future.get();
        } catch (InterruptedException e) {
            future.cancel(true);
            throw e;
        } catch (ExecutionException e) {
            switch (e.getCause()) {
                case RuntimeException unchecked -> throw unchecked;
                case Error error -> throw error;
                case null, default -> throw new CompletionException(e.getCause());
            }
        }
    }

    static <T extends @Nullable Object> CompletableFuture<T> onCancel(CompletableFuture<T> future, Runnable action) {
        var _ = future.whenComplete((_, _) -> {
            if (future.isCancelled()) {
                action.run();
            }
        });
        return future;
    }
}
