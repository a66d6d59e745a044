package dev.sluice.concurrent.reactor;

import dev.sluice.concurrent.reactor.Ticks.When;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.impl.ContextInternal;
import io.vertx.core.impl.VertxInternal;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs callbacks and fibers one at a time, in ticks, on a Vert.x event loop. What is scheduled in one tick runs in the
 * next. Since no two of them overlap, they can share state without locks.
 *
 * <p>A fiber keeps the turn until it ends or waits through {@link Fibers}. If it blocks in any other way it holds up its
 * reactor, though never the event loop. Every method is safe from any thread. A reactor is cheap, uses no CPU while it
 * has nothing to do, and needs no closing.
 */
public final class Reactor {
    private static final System.Logger LOG = System.getLogger(Reactor.class.getName());

    private final Ticks ticks;
    private final AtomicLong fiberNames = new AtomicLong();
    private volatile @Nullable Consumer<TraceEvent> trace;

    private final Object lock = new Object();
    /** For each live fiber and each outstanding stage, the way to cancel it. */
    private final Set<Runnable> unfinished = new HashSet<>();

    private @Nullable CompletableFuture<Long> run;
    private volatile @Nullable Throwable stopped;

    private Reactor(ContextInternal context) {
        this.ticks = new Ticks(context, this::endRunIfDrained);
    }

    /** A reactor on the caller's event loop, or on the next of Vert.x's loops if the caller has none. */
    public static Reactor on(Vertx vertx) {
        Context current = Vertx.currentContext();
        return current != null
                        && current.isEventLoopContext()
                        && current.owner().equals(vertx)
                ? new Reactor((ContextInternal) current)
                : onNextLoop(vertx);
    }

    /** A reactor on the next of Vert.x's event loops, which it deals out in rotation. */
    public static Reactor onNextLoop(Vertx vertx) {
        return new Reactor(((VertxInternal) vertx).createEventLoopContext());
    }

    /** The reactor that started the calling fiber, if one did. */
    public static Optional<Reactor> current() {
        return Optional.ofNullable(Turn.current()).map(turn -> turn.reactor);
    }

    /** Reports each schedule, yield and resume from now on, on the thread where it happens. */
    public Reactor trace(Consumer<TraceEvent> listener) {
        trace = listener;
        return this;
    }

    /** The number of the tick under way, or of the last one. */
    public long tick() {
        return ticks.count();
    }

    /**
     * Runs {@code setup} as tick 0, and goes on until no callback, fiber or outstanding stage is left.
     *
     * <p>If a callback throws, or the returned future is cancelled, the remaining callbacks are dropped and the fibers
     * and stages are cancelled. A fiber's failure goes only to those who wait for that fiber.
     *
     * @return the number of the last tick, or what a callback threw
     * @throws IllegalStateException if the reactor still has work
     */
    public CompletableFuture<Long> run(Runnable setup) {
        var started = new CompletableFuture<Long>();
        synchronized (lock) {
            if (run != null || !unfinished.isEmpty() || !ticks.resting()) {
                throw new IllegalStateException("This reactor is already running");
            }
            run = started;
            ticks.restart(guarded(setup));
        }
        return Fibers.onCancel(started, () -> stop(started, new CancellationException("The run was cancelled")));
    }

    /** A {@link #run} that begins with one fiber, and gives that fiber's outcome once nothing is left. */
    public <T extends @Nullable Object> CompletableFuture<T> call(Callable<T> main) {
        var fiber = new CompletableFuture<Fiber<T>>();
        CompletableFuture<Long> ran = run(() -> fiber.complete(fiber(main)));
        return Fibers.onCancel(ran.thenCompose(_ -> fiber.join().result()), () -> ran.cancel(true));
    }

    /** Runs a callback on the event loop in the next tick. Outside a run, what it throws is logged. */
    public void later(Runnable callback) {
        record(TraceEvent.Kind.SCHEDULE);
        ticks.add(guarded(callback), When.NEXT_TICK);
    }

    /**
     * Runs a callback once, as soon as every fiber is parked and no other callback is due. This is the moment to send
     * as one request what the fibers have asked for separately.
     */
    public void whenParked(Runnable callback) {
        record(TraceEvent.Kind.SCHEDULE);
        ticks.add(guarded(callback), When.ALL_PARKED);
    }

    /** Runs a callback, with the value or the failure, in the tick after a stage completes. A run waits for it. */
    public <T extends @Nullable Object> void when(
            CompletionStage<T> stage, BiConsumer<? super T, @Nullable Throwable> callback) {
        record(TraceEvent.Kind.SCHEDULE);
        CompletableFuture<T> future = stage.toCompletableFuture();
        Runnable cancel = () -> future.cancel(true);
        begin(cancel);
        var _ = future.whenComplete((value, failure) -> {
            Ticks.Callback deliver = () -> {
                guarded(() -> callback.accept(value, failure)).run();
                end(cancel);
            };
            ticks.add(deliver, When.NEXT_TICK);
        });
    }

    /** Starts a fiber that takes turns here: in this tick if the caller has the turn, or else in the next. */
    public <T extends @Nullable Object> Fiber<T> fiber(Callable<T> body) {
        record(TraceEvent.Kind.SCHEDULE);
        var fiber = new Fiber<T>(body);
        Runnable cancel = fiber::cancel;
        var turn = new Turn(this, ticks, "fiber-" + fiberNames.incrementAndGet(), () -> {
            fiber.run();
            end(cancel);
        });
        begin(cancel);
        ticks.add(turn, When.THIS_TICK);
        return fiber;
    }

    /**
     * Runs {@code work} on the event loop in the next tick, and parks the calling fiber until then. A fiber of this
     * reactor goes on in that same tick.
     *
     * @throws IllegalStateException at once, if the caller is not a fiber
     */
    public <T extends @Nullable Object> T fiberwise(Supplier<T> work) throws InterruptedException {
        Fibers.requireFiber();
        record(TraceEvent.Kind.SCHEDULE);
        var result = new CompletableFuture<T>();
        Ticks.Callback compute = () -> {
            try {
                if (!result.isCancelled()) {
                    result.complete(work.get());
                }
            } catch (Throwable failure) {
                result.completeExceptionally(failure);
            }
        };
        ticks.add(compute, When.NEXT_TICK);
        return Fibers.park(result, true);
    }

    void record(TraceEvent.Kind kind) {
        Consumer<TraceEvent> listener = trace;
        if (listener != null) {
            listener.accept(TraceEvent.here(tick(), kind));
        }
    }

    private Ticks.Callback guarded(Runnable callback) {
        return () -> {
            try {
                if (stopped == null) {
                    callback.run();
                }
            } catch (Throwable failure) {
                if (!stop(currentRun(), failure)) {
                    LOG.log(System.Logger.Level.ERROR, "A reactor's callback failed", failure);
                }
            }
        };
    }

    private @Nullable CompletableFuture<Long> currentRun() {
        synchronized (lock) {
            return run;
        }
    }

    private void begin(Runnable cancel) {
        synchronized (lock) {
            unfinished.add(cancel);
        }
        if (stopped != null) {
            cancel.run();
        }
    }

    private void end(Runnable cancel) {
        synchronized (lock) {
            unfinished.remove(cancel);
        }
    }

    @SuppressWarnings("ReferenceEquality") // A late cancel must not stop the run after its own.
    private boolean stop(@Nullable CompletableFuture<Long> which, Throwable reason) {
        List<Runnable> cancels;
        synchronized (lock) {
            if (which == null || which != run || stopped != null) {
                return false;
            }
            stopped = reason;
            cancels = List.copyOf(unfinished);
        }
        cancels.forEach(Runnable::run);
        return true;
    }

    private void endRunIfDrained() {
        CompletableFuture<Long> ended;
        Throwable failure;
        long last;
        synchronized (lock) {
            if (run == null || !unfinished.isEmpty() || !ticks.resting()) {
                return;
            }
            ended = run;
            failure = stopped;
            last = tick();
            run = null;
            stopped = null;
        }
        if (failure == null) {
            ended.complete(last);
        } else {
            ended.completeExceptionally(failure);
        }
    }
}
