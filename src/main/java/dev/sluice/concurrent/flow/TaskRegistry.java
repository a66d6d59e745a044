package dev.sluice.concurrent.flow;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** A flow's state: which tasks have yet to end, what failed, and who waits for the end. */
final class TaskRegistry {
    private record Waiter(boolean untilDoneAdding, CompletableFuture<Boolean> signal) {}

    private final boolean failFast;
    private final Map<Key<?>, Task<?>> keyed = new HashMap<>();
    private final List<Throwable> failures = new ArrayList<>();
    private final List<Waiter> waiters = new ArrayList<>();
    /** The unfinished tasks are linked through themselves, newest first: a hash set would cost more than a short task. */
    private @Nullable Task<?> newest;

    private int unfinished;
    private long failureCount;
    private boolean doneAdding;
    private volatile @Nullable Throwable stopReason;

    TaskRegistry(boolean failFast) {
        this.failFast = failFast;
    }

    /** Enters a task. If the flow has stopped, nobody will cancel it, so the caller must check {@link #stopped}. */
    synchronized void enter(Task<?> task, @Nullable Key<?> key) {
        if (doneAdding) {
            throw new IllegalStateException("This flow takes no more tasks, since doneAdding() was called");
        }
        if (unfinished >= Flow.MAX_TASKS) {
            throw new RejectedExecutionException(
                    "This flow already has " + Flow.MAX_TASKS + " unfinished tasks; add() waits for room");
        }
        if (key != null && keyed.putIfAbsent(key, task) != null) {
            throw new IllegalArgumentException("This flow already has a task with the key '" + key + "'");
        }
        task.older = newest;
        if (newest != null) {
            newest.newer = task;
        }
        newest = task;
        unfinished++;
    }

    @SuppressWarnings("unchecked") // Work.key() accepts only a key of the work's own type.
    synchronized <T extends @Nullable Object> Task<T> task(Key<T> key) {
        Task<?> task = keyed.get(key);
        if (task == null) {
            throw new IllegalArgumentException("This flow has no task with the key '" + key + "'");
        }
        return (Task<T>) task;
    }

    synchronized int unfinished() {
        return unfinished;
    }

    void ended(Task<?> task) {
        synchronized (this) {
            unlink(task);
            if (--unfinished > 0 || waiters.isEmpty()) {
                return;
            }
        }
        signal();
    }

    void failed(Throwable failure) {
        if (failFast) {
            stop(failure);
            return;
        }
        synchronized (this) {
            if (failureCount++ < Flow.MAX_FAILURES_KEPT) {
                failures.add(failure);
            }
        }
    }

    void doneAdding() {
        synchronized (this) {
            doneAdding = true;
        }
        signal();
    }

    void stop(Throwable reason) {
        List<Task<?>> tasks = new ArrayList<>();
        synchronized (this) {
            if (stopReason != null) {
                return;
            }
            stopReason = reason;
            for (Task<?> task = newest; task != null; task = task.older) {
                tasks.add(task);
            }
        }
        if (!tasks.isEmpty()) {
            var cancelled = new CancellationException("The task's flow has stopped");
            tasks.forEach(task -> task.stop(cancelled));
        }
        signal();
    }

    @Nullable
    Throwable stopReason() {
        return stopReason;
    }

    boolean stopped() {
        return stopReason != null;
    }

    /** What waiting for the flow should throw, if anything. */
    synchronized @Nullable Throwable failure() {
        return stopReason == null && failureCount > 0 ? new FlowException(failureCount, failures) : stopReason;
    }

    /** Completes when no task is unfinished and, if asked, no more can come. */
    CompletableFuture<Boolean> drained(boolean untilDoneAdding) {
        var waiter = new Waiter(untilDoneAdding, new CompletableFuture<>());
        synchronized (this) {
            waiters.add(waiter);
        }
        signal();
        return waiter.signal;
    }

    private void unlink(Task<?> task) {
        if (task.older != null) {
            task.older.newer = task.newer;
        }
        if (task.newer != null) {
            task.newer.older = task.older;
        } else {
            newest = task.older;
        }
        task.older = null;
        task.newer = null;
    }

    private void signal() {
        List<Waiter> due;
        synchronized (this) {
            if (waiters.isEmpty() || unfinished > 0) {
                return;
            }
            boolean closed = doneAdding || stopReason != null;
            due = waiters.stream()
                    .filter(waiter -> closed || !waiter.untilDoneAdding)
                    .toList();
            waiters.removeAll(due);
        }
        due.forEach(waiter -> waiter.signal.complete(true));
    }
}
