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

    /** After this many tasks have ended, the empty entries may be dropped. */
    private static final int SWEEP_EVERY = 256;

    private final Tally unfinished = new Tally();
    private final boolean failFast;
    private final Map<Key<?>, Task<?>> keyed = new HashMap<>();
    private final List<Throwable> failures = new ArrayList<>();
    private final List<Waiter> waiters = new ArrayList<>();
    /** Oldest first. Every unfinished task has one. */
    private List<Entry> entries = new ArrayList<>();

    private long failureCount;
    private boolean doneAdding;
    private volatile @Nullable Throwable stopReason;

    /** A task's place in the registry, which it leaves without the lock. */
    static final class Entry {
        private final TaskRegistry registry;
        private final Tally unfinished;
        /** Null once it has ended. To see it a little longer does no harm. */
        private @Nullable Task<?> task;

        Entry(TaskRegistry registry) {
            this.registry = registry;
            this.unfinished = registry.unfinished;
        }

        void leave() {
            task = null;
            if (unfinished.giveBack() % SWEEP_EVERY == SWEEP_EVERY - 1) {
                registry.sweep();
            }
            if (unfinished.waiters() > 0) {
                registry.signal();
            }
        }
    }

    TaskRegistry(boolean failFast) {
        this.failFast = failFast;
    }

    /** Enters a task. If the flow has stopped, nobody will cancel it, so the caller must check {@link #stopped}. */
    synchronized void enter(Task<?> task, @Nullable Key<?> key) {
        if (doneAdding) {
            throw new IllegalStateException("This flow takes no more tasks, since doneAdding() was called");
        }
        if (!unfinished.isBelow(Flow.MAX_TASKS)) {
            throw new RejectedExecutionException(
                    "This flow already has " + Flow.MAX_TASKS + " unfinished tasks; add() waits for room");
        }
        if (key != null && keyed.putIfAbsent(key, task) != null) {
            throw new IllegalArgumentException("This flow already has a task with the key '" + key + "'");
        }
        task.entry.task = task;
        entries.add(task.entry);
        unfinished.take();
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
        return unfinished.out();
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
            for (Entry entry : entries.reversed()) {
                Task<?> task = entry.task;
                if (task != null) {
                    tasks.add(task);
                }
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
            unfinished.addWaiters(1);
        }
        signal();
        return waiter.signal;
    }

    /** It waits until half the entries are empty, so that each task pays a constant share. */
    private synchronized void sweep() {
        if (entries.size() > 2 * unfinished.out()) {
            var kept = new ArrayList<Entry>();
            for (Entry entry : entries) {
                if (entry.task != null) {
                    kept.add(entry);
                }
            }
            entries = kept;
        }
    }

    private void signal() {
        List<Waiter> due;
        synchronized (this) {
            if (waiters.isEmpty() || unfinished.out() > 0) {
                return;
            }
            boolean closed = doneAdding || stopReason != null;
            due = waiters.stream()
                    .filter(waiter -> closed || !waiter.untilDoneAdding)
                    .toList();
            waiters.removeAll(due);
            unfinished.addWaiters(-due.size());
        }
        due.forEach(waiter -> waiter.signal.complete(true));
    }
}
