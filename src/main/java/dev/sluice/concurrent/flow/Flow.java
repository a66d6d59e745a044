package dev.sluice.concurrent.flow;

import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.concurrent.reactor.Reactor;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * A pool of tasks, of which at most {@code maxParallel} run at once. They start in the order given, each as soon as a
 * slot is free. Safe from any thread; only a fiber can wait.
 *
 * {@snippet :
 * try (var flow = Flow.failFast(10)) {
 *     for (var file : files) flow.add(() -> upload(file)); // parks while ten are running
 *     flow.await();
 * }
 * }
 *
 * <p>A flow keeps nothing of an ended task but a keyed result. A task may open a flow of its own. If a reactor's fiber
 * opens the flow, its tasks take turns on that reactor; otherwise they run freely.
 */
public final class Flow implements AutoCloseable {
    /** The most tasks that may be queued or running in one flow. */
    public static final int MAX_TASKS = 1_000_000;

    /** The most failures that a collecting flow keeps. It counts them all. */
    public static final int MAX_FAILURES_KEPT = 100;

    /** Sequential code with no result. */
    @FunctionalInterface
    public interface Action {
        void run() throws Exception;
    }

    private final @Nullable Reactor reactor = Reactor.current().orElse(null);
    private final Lane lane;
    private final List<Lane> ownLane;
    private final TaskRegistry registry;

    private Flow(Lane lane, boolean failFast) {
        this.lane = lane;
        this.ownLane = List.of(lane);
        this.registry = new TaskRegistry(failFast);
    }

    /** A flow whose first failure cancels the other tasks, and is then thrown by {@code add} and by every wait. */
    public static Flow failFast(int maxParallel) {
        return failFast(ownLane(maxParallel));
    }

    /** As {@link #failFast(int)}, with slots from a gate that others share. */
    public static Flow failFast(Lane lane) {
        return new Flow(lane, true);
    }

    /** A flow that runs every task whatever fails. Waiting for all of them then throws a {@link FlowException}. */
    public static Flow collecting(int maxParallel) {
        return collecting(ownLane(maxParallel));
    }

    /** As {@link #collecting(int)}, with slots from a gate that others share. */
    public static Flow collecting(Lane lane) {
        return new Flow(lane, false);
    }

    /** The most tasks that run at once: the limit of the flow's lane. */
    public int maxParallel() {
        return lane.limit();
    }

    /** Changes the limit. Running tasks are left to finish; zero holds back all others. */
    public void setMaxParallel(int maxParallel) {
        lane.setLimit(maxParallel);
    }

    /** How many tasks are queued or running. */
    public int unfinished() {
        return registry.unfinished();
    }

    /** Runs code on a fiber; see {@link #add(Work)}. */
    public <T extends @Nullable Object> Task<T> add(Callable<T> code) throws InterruptedException {
        return add(Work.of(code));
    }

    /** Runs code on a fiber; see {@link #add(Work)}. */
    public Task<?> add(Action code) throws InterruptedException {
        return add(work(code));
    }

    /**
     * Starts work, first parking the calling fiber until a slot is free.
     *
     * @throws IllegalStateException if no slot is free and the caller is not a fiber, or after {@link #doneAdding}
     */
    public <T extends @Nullable Object> Task<T> add(Work<T> work) throws InterruptedException {
        rethrow(registry.stopReason());
        Slot free = null;
        for (int i = 0; free == null && i < lanesOf(work).size(); i++) {
            free = lanesOf(work).get(i).tryAcquire().orElse(null);
        }
        if (free == null && !Thread.currentThread().isVirtual()) {
            throw new IllegalStateException("The flow is at its limit of " + maxParallel() + ", and the thread '"
                    + Thread.currentThread().getName() + "' is not a fiber, so it cannot wait: use queue() here");
        }
        Task<T> task;
        try {
            task = enter(work);
        } catch (RuntimeException refused) {
            if (free != null) {
                free.close();
            }
            throw refused;
        }
        if (free != null) {
            task.start(free);
        } else {
            startOrPark(task, Lane.acquireAny(lanesOf(work)));
        }
        return task;
    }

    /**
     * The callback form of {@link #add(Work)}: takes a slot for work that the caller is about to begin. Completing the
     * future ends that task; the flow cancels the future if it stops first.
     */
    public <T extends @Nullable Object> CompletableFuture<T> callback() throws InterruptedException {
        var done = new CompletableFuture<T>();
        return cancelWith(add(Work.until(done)), done);
    }

    /** As {@link #callback()}, keeping the result under a key. */
    public <T extends @Nullable Object> CompletableFuture<T> callback(Key<T> key) throws InterruptedException {
        var done = new CompletableFuture<T>();
        return cancelWith(add(Work.until(done).key(key)), done);
    }

    /** Runs code on a fiber; see {@link #queue(Work)}. */
    public <T extends @Nullable Object> Task<T> queue(Callable<T> code) {
        return queue(Work.of(code));
    }

    /** Runs code on a fiber; see {@link #queue(Work)}. */
    public Task<?> queue(Action code) {
        return queue(work(code));
    }

    /**
     * Leaves work for the flow to start when a slot is free. Never parks. If the flow has stopped, the task is cancelled.
     *
     * @throws IllegalStateException after {@link #doneAdding}
     * @throws java.util.concurrent.RejectedExecutionException past {@link #MAX_TASKS}
     */
    public <T extends @Nullable Object> Task<T> queue(Work<T> work) {
        Task<T> task = enter(work);
        task.startWhenGranted(Lane.acquireAny(lanesOf(work)));
        return task;
    }

    /** The same Uni, but each subscription to it queues here, and cancelling it leaves the queue or frees the slot. */
    public <T extends @Nullable Object> Uni<T> limit(Uni<T> uni) {
        return Uni.createFrom().deferred(() -> {
            Task<T> task = queue(Work.uni(uni));
            return Uni.createFrom()
                    .completionStage(task.result())
                    .onCancellation()
                    .invoke(task::cancel);
        });
    }

    /** Says that no more tasks will come, which {@link #forceWait} waits to hear. Safe to repeat. */
    public void doneAdding() {
        registry.doneAdding();
    }

    /** Parks this fiber until no task is queued or running, and throws what failed. An interrupt cancels the flow. */
    public void await() throws InterruptedException {
        awaitDrained(false);
    }

    /** Parks this fiber until the task with this key has ended, and gives its result or throws its failure. */
    public <T extends @Nullable Object> T await(Key<T> key) throws InterruptedException {
        Fibers.requireFiber();
        try {
            return registry.task(key).await();
        } catch (CancellationException cancelled) {
            rethrow(registry.stopReason());
            throw cancelled;
        }
    }

    /** As {@link #await()}, but also waits for {@link #doneAdding}, whether that comes before this call or after it. */
    public void forceWait() throws InterruptedException {
        awaitDrained(true);
    }

    /** {@link #forceWait} for Uni code. Cancelling the subscription cancels the flow. */
    public Uni<Void> whenDone() {
        return Uni.createFrom()
                .completionStage(() -> registry.drained(true))
                .onCancellation()
                .invoke(this::cancel)
                .chain(_ -> {
                    Throwable failure = registry.failure();
                    return failure == null
                            ? Uni.createFrom().voidItem()
                            : Uni.createFrom().<Void>failure(failure);
                });
    }

    /** Cancels every task, present and future, without waiting for them to stop. */
    public void cancel() {
        registry.stop(new CancellationException("The flow was cancelled"));
    }

    /** Cancels what is left and, on a fiber, waits until it has stopped, so that no task outlives the block. */
    @Override
    public void close() {
        cancel();
        boolean interrupted = false;
        boolean waiting = Thread.currentThread().isVirtual();
        while (waiting) {
            try {
                waiting = !Fibers.await(registry.drained(false));
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private <T extends @Nullable Object> Task<T> enter(Work<T> work) {
        var task = new Task<T>(registry, reactor, work);
        registry.enter(task, work.key);
        if (registry.stopped()) {
            task.cancel();
        }
        return task;
    }

    private List<Lane> lanesOf(Work<?> work) {
        return work.lanes.isEmpty() ? ownLane : work.lanes;
    }

    /** Whoever frees the slot starts the task, so the pool does not stand idle while this fiber wakes up. */
    @SuppressWarnings("ThreadPriorityCheck") // The yield is for speed alone.
    private void startOrPark(Task<?> task, CompletableFuture<Slot> asked) throws InterruptedException {
        task.startWhenGranted(asked);
        if (reactor == null && !asked.isDone()) {
            // Short tasks that wait for this carrier then end together. A parked fiber would be woken for each of them.
            Thread.yield();
        }
        try {
            var _ = Fibers.await(asked.handle((_, _) -> true));
        } catch (InterruptedException e) {
            task.cancel();
            throw e;
        }
        rethrow(registry.stopReason());
    }

    private void awaitDrained(boolean untilDoneAdding) throws InterruptedException {
        Fibers.requireFiber();
        try {
            var _ = Fibers.await(registry.drained(untilDoneAdding));
        } catch (InterruptedException e) {
            cancel();
            throw e;
        }
        rethrow(registry.failure());
    }

    /** A task that is cancelled before it starts never sees its future, which would then look alive. */
    private static <T extends @Nullable Object> CompletableFuture<T> cancelWith(
            Task<T> task, CompletableFuture<T> done) {
        var _ = task.result().whenComplete((_, _) -> done.cancel(false));
        return done;
    }

    private static void rethrow(@Nullable Throwable failure) {
        switch (failure) {
            case null -> {}
            case RuntimeException unchecked -> throw unchecked;
            case Error error -> throw error;
            default -> throw new CompletionException(failure);
        }
    }

    private static Work<Boolean> work(Action code) {
        return Work.of(() -> {
            code.run();
            return true;
        });
    }

    private static Lane ownLane(int maxParallel) {
        if (maxParallel < 1) {
            throw new IllegalArgumentException("maxParallel must be at least 1, not " + maxParallel);
        }
        Lane lane = new Gate(Lane.UNLIMITED).lane();
        lane.setLimit(maxParallel);
        return lane;
    }
}
