package dev.sluice.concurrent.flow;

import dev.sluice.concurrent.reactor.Fiber;
import dev.sluice.concurrent.reactor.Reactor;
import dev.sluice.concurrent.reactor.Timers;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a {@link Flow} is to run once it has a slot, with an optional key and timeout. Immutable. */
public final class Work<T extends @Nullable Object> {
    /** Starts the work, arranges for {@link Task#end} to be called once, and returns the way to stop it. */
    interface Starter<T extends @Nullable Object> {
        Runnable start(@Nullable Reactor reactor, Task<T> task);
    }

    record Timeout(Duration limit, Timers timers) {}

    final Starter<T> starter;
    final @Nullable Key<T> key;
    final @Nullable Timeout timeout;
    final List<Lane> lanes;

    private Work(Starter<T> starter) {
        this(starter, null, null, List.of());
    }

    private Work(Starter<T> starter, @Nullable Key<T> key, @Nullable Timeout timeout, List<Lane> lanes) {
        this.lanes = lanes;
        this.starter = starter;
        this.key = key;
        this.timeout = timeout;
    }

    /** Sequential code, on a fiber of its own. Cancelling interrupts it, and it keeps its slot until it has stopped. */
    public static <T extends @Nullable Object> Work<T> of(Callable<T> code) {
        Starter<T> starter = (reactor, task) -> {
            Fiber<T> fiber = reactor == null ? Fiber.start(code) : reactor.fiber(code);
            fiber.onEnd(task::end);
            return fiber::cancel;
        };
        return new Work<>(starter);
    }

    /** A Uni, subscribed to on the thread that finds it a slot. Cancelling cancels the subscription. */
    public static <T extends @Nullable Object> Work<T> uni(Uni<T> uni) {
        Starter<T> starter = (_, task) -> {
            var done = new CompletableFuture<T>();
            var subscription = uni.subscribe().with(done::complete, done::completeExceptionally);
            var _ = done.whenComplete(task::end);
            return () -> {
                subscription.cancel();
                done.cancel(false);
            };
        };
        return new Work<>(starter);
    }

    /**
     * Code that begins something and later completes the future that it is given. It runs on the thread that finds it a
     * slot, so it must not wait. Cancelling cancels that future and frees the slot: watch the future to stop the work.
     */
    public static <T extends @Nullable Object> Work<T> callback(Consumer<CompletableFuture<T>> begin) {
        Starter<T> starter = (_, task) -> {
            var done = new CompletableFuture<T>();
            begin.accept(done);
            return endWith(done, task);
        };
        return new Work<>(starter);
    }

    /** Work that is someone else's to begin, and that ends with this future. */
    static <T extends @Nullable Object> Work<T> until(CompletableFuture<T> done) {
        Starter<T> starter = (_, task) -> endWith(done, task);
        return new Work<>(starter);
    }

    /** The same work, whose result the flow keeps for {@link Flow#await(Key)}. */
    public Work<T> key(Key<T> key) {
        return new Work<>(starter, key, timeout, lanes);
    }

    /** The same work, which is cancelled and fails with a {@code TimeoutException} if it holds its slot this long. */
    public Work<T> timeout(Duration limit) {
        return timeout(limit, Timers.SYSTEM);
    }

    /** As {@link #timeout(Duration)}, by other timers. */
    public Work<T> timeout(Duration limit, Timers timers) {
        if (!limit.isPositive()) {
            throw new IllegalArgumentException("A timeout must be longer than zero, not " + limit);
        }
        return new Work<>(starter, key, new Timeout(limit, timers), lanes);
    }

    /**
     * The same work, which takes its slot from whichever of these lanes has one first, and not from its flow's. So one
     * flow can admit large and small tasks apart, or keep a slot of its own beside those of a gate that others can fill.
     */
    public Work<T> via(Lane first, Lane... others) {
        List<Lane> all = others.length == 0
                ? List.of(first)
                : Stream.concat(Stream.of(first), Stream.of(others)).toList();
        return new Work<>(starter, key, timeout, all);
    }

    private static <T extends @Nullable Object> Runnable endWith(CompletableFuture<T> done, Task<T> task) {
        var _ = done.whenComplete(task::end);
        return () -> done.cancel(false);
    }
}
