package dev.sluice.pages;

import dev.sluice.concurrent.reactor.Fibers;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** A value that is on its way: the answer to a request, or what a component gives. It belongs to one page. */
public final class Pending<T> {
    final CompletableFuture<T> future;

    private final Consumer<PageException> lastResort;

    Pending(CompletableFuture<T> future) {
        this(future, _ -> {});
    }

    /** The last resort hears why the wait is about to end, and may still complete the future. */
    Pending(CompletableFuture<T> future, Consumer<PageException> lastResort) {
        this.future = future;
        this.lastResort = lastResort;
    }

    void tryLastResort(PageException late) {
        lastResort.accept(late);
    }

    /** Ends the wait, with a stale answer if there is one. */
    void expire(PageException late) {
        tryLastResort(late);
        future.completeExceptionally(late);
    }

    /**
     * Waits for the value, while the rest of the page runs. Several components may wait for the same one.
     *
     * @throws PageException if there will be none
     */
    public T await() throws InterruptedException {
        return Fibers.await(future.copy());
    }

    /** Waits for all the values, and gives them in order. The first failure is thrown at once, and cancels the rest. */
    public static <T> List<T> awaitAll(List<Pending<T>> all) throws InterruptedException {
        var settled = CompletableFuture.allOf(all.stream().map(it -> it.future).toArray(CompletableFuture<?>[]::new));
        for (Pending<T> one : all) {
            var _ = one.future.whenComplete((_, failure) -> {
                if (failure != null) {
                    settled.completeExceptionally(failure);
                }
            });
        }
        try {
            Fibers.await(settled);
        } finally {
            all.forEach(one -> one.future.cancel(false));
        }
        return all.stream().map(one -> one.future.resultNow()).toList();
    }

    /** The value as a stage, for code that cannot wait. What is chained to it runs in the page's turn. */
    public CompletionStage<T> stage() {
        return future.copy();
    }
}
