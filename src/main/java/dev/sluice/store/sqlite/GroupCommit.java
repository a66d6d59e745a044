package dev.sluice.store.sqlite;

import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.queue.Change;
import dev.sluice.store.db.Listeners;
import dev.sluice.store.db.SqlFailures;
import dev.sluice.store.db.Transaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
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
    private static final int MAX_WAITING = 16_384;
    private static final int MAX_GROUP = 256;
    private static final Duration MAX_WAIT = Duration.ofMinutes(2);

    /** How often an idle writer looks whether it could write. */
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

    /** A commit that takes longer hangs. After a failure it takes as long to be trusted again, so that readiness does not flap. */
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private final BlockingQueue<Write<?>> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
    private final Jdbi jdbi;
    private final Listeners listeners;
    private final Thread thread;
    private volatile boolean closed;
    private volatile boolean failing;
    private volatile long lastTurn = System.nanoTime();

    // The thread's own. It stays open between commits, and with it the caches of pages and statements.
    private @Nullable Handle handle;
    private long lastFailure;

    GroupCommit(Jdbi jdbi, Listeners listeners) {
        this.jdbi = jdbi;
        this.listeners = listeners;
        this.thread = Thread.ofPlatform().name("sluice-store").daemon().start(this::run);
    }

    <T> T write(Function<Transaction, T> work) {
        var write = new Write<>(work, new CompletableFuture<>());
        if (!waiting.offer(write)) {
            throw SqlFailures.unavailable("too many writes are waiting", null);
        }
        if (closed && waiting.removeIf(other -> other.equals(write))) {
            throw SqlFailures.unavailable("it is closed", null);
        }
        try {
            return write.result
                    .orTimeout(MAX_WAIT.toSeconds(), TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            throw switch (e.getCause()) {
                case RuntimeException cause -> SqlFailures.translate(cause);
                case TimeoutException _ -> SqlFailures.unavailable("a write did not end", e);
                case null, default -> e;
            };
        }
    }

    boolean writable() {
        return !failing
                && System.nanoTime() - lastTurn < CHECK_INTERVAL.plus(TIMEOUT).toNanos();
    }

    /** Commits what is waiting, and refuses what comes later. */
    @Override
    public void close() {
        closed = true;
        var _ = waiting.offer(new Write<>(_ -> true, new CompletableFuture<>()));
        try {
            thread.join(MAX_WAIT);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try {
            while (!closed || !waiting.isEmpty()) {
                lastTurn = System.nanoTime();
                if (failing && lastTurn - lastFailure >= TIMEOUT.toNanos()) {
                    // Many writes turn out to change nothing, so only this one proves that the disk takes a page.
                    failing = !commit(List.of(check("PRAGMA user_version = " + (lastTurn & Integer.MAX_VALUE))));
                }
                Write<?> first = waiting.poll(CHECK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
                // An empty transaction takes the write lock, and costs no I/O.
                var group = new ArrayList<Write<?>>(List.of(first != null ? first : check("SELECT 1")));
                waiting.drainTo(group, MAX_GROUP - 1);
                var _ = commit(group);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            disconnect();
        }
    }

    private static Write<?> check(String statement) {
        return new Write<>(transaction -> transaction.execute(statement), new CompletableFuture<>());
    }

    /** Says whether the group was committed as one. */
    private boolean commit(List<Write<?>> group) {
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
            if (SqlFailures.isOutage(e)) {
                failing = true;
                lastFailure = System.nanoTime();
            }
            if (group.size() == 1 || SqlFailures.isOutage(e)) {
                group.forEach(write -> write.result.completeExceptionally(e));
            } else {
                // One write's bug must not be its neighbours', so each gets a transaction of its own.
                group.forEach(write -> commit(List.of(write)));
            }
            return false;
        }
        listeners.publish(changes);
        answers.forEach(Runnable::run);
        return true;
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
