package dev.sluice.store;

import dev.sluice.upload.job.Rejection;
import dev.sluice.upload.queue.Change;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/**
 * Runs all writes on one thread, and commits those that are waiting together, so that they share one sync. No write is
 * held back to make a group: groups form while the commit before is on its way to the disk.
 */
final class GroupCommit implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(GroupCommit.class);
    private static final int MOST_WAITING = 16_384;
    private static final int LARGEST_GROUP = 256;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

    private final BlockingQueue<Write<?>> waiting = new LinkedBlockingQueue<>(MOST_WAITING);
    private final Jdbi jdbi;
    private final Listeners listeners;
    private final Thread thread;
    private volatile boolean closed;

    // The thread's own. It stays open between commits, and with it the caches of pages and statements.
    private @Nullable Handle handle;

    GroupCommit(Jdbi jdbi, Listeners listeners) {
        this.jdbi = jdbi;
        this.listeners = listeners;
        this.thread = Thread.ofPlatform().name("sluice-store").daemon().start(this::run);
    }

    <T> T write(Function<Transaction, T> work) {
        var write = new Write<>(work, new CompletableFuture<>());
        if (!waiting.offer(write)) {
            throw Failures.unavailable("too many writes are waiting", null);
        }
        if (closed && waiting.removeIf(other -> other.equals(write))) {
            throw Failures.unavailable("it is closed", null);
        }
        try {
            return write.result
                    .orTimeout(LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause
                    ? Failures.translate(cause)
                    : Failures.unavailable("a write did not end", e);
        }
    }

    /** Commits what is waiting, and refuses what comes later. */
    @Override
    public void close() {
        closed = true;
        var _ = waiting.offer(new Write<>(_ -> true, new CompletableFuture<>()));
        try {
            thread.join(LONGEST_WAIT);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try {
            while (!closed || !waiting.isEmpty()) {
                var group = new ArrayList<Write<?>>(List.of(waiting.take()));
                waiting.drainTo(group, LARGEST_GROUP - 1);
                commit(group);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            disconnect();
        }
    }

    private void commit(List<Write<?>> group) {
        var changes = new LinkedHashSet<Change>();
        List<Runnable> answers;
        try {
            if (handle == null) {
                handle = jdbi.open();
            }
            answers = handle.inTransaction(sql -> group.stream()
                    .map(write -> write.run(new Transaction(sql, changes)))
                    .toList());
        } catch (RuntimeException | Error e) {
            disconnect();
            // One write's failure must not be its neighbours', so each gets a transaction of its own.
            if (group.size() > 1) {
                group.forEach(write -> commit(List.of(write)));
            } else {
                group.getFirst().result.completeExceptionally(e);
            }
            return;
        }
        listeners.tell(changes);
        answers.forEach(Runnable::run);
    }

    private void disconnect() {
        Handle open = handle;
        handle = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (RuntimeException e) {
            LOG.debug("The writer's connection did not close cleanly", e);
        }
    }

    private record Write<T>(Function<Transaction, T> work, CompletableFuture<T> result) {
        /** Does the work, and returns what to tell its caller after the commit. */
        Runnable run(Transaction transaction) {
            try {
                T value = work.apply(transaction);
                return () -> result.complete(value);
            } catch (Rejection e) {
                return () -> result.completeExceptionally(e);
            }
        }
    }
}
