package dev.sluice.concurrent.reactor;

import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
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
 * that can be cancelled.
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
        CompletableFuture<T> future = stage.toCompletableFuture();
        try {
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

    /** Waits for a Vert.x future. Those cannot be cancelled, so after an interrupt the caller must stop the work. */
    public static <T extends @Nullable Object> T await(Future<T> future) throws InterruptedException {
        return await(future.toCompletionStage());
    }

    /** Subscribes to a Uni and waits for its item. */
    public static <T extends @Nullable Object> T await(Uni<T> uni) throws InterruptedException {
        requireFiber();
        return await(uni.subscribeAsCompletionStage());
    }

    /** Fails unless the caller may wait. */
    public static void requireFiber() {
        Thread thread = Thread.currentThread();
        if (!thread.isVirtual()) {
            throw new IllegalStateException(
                    "Only a fiber (a virtual thread) can wait, and this is the thread '" + thread.getName() + "'");
        }
    }
}
