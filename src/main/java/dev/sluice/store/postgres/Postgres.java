package dev.sluice.store.postgres;

import dev.sluice.engine.queue.Change;
import dev.sluice.store.db.Database;
import dev.sluice.store.db.Dialect;
import dev.sluice.store.db.Listeners;
import dev.sluice.store.db.Schema;
import dev.sluice.store.db.SqlFailures;
import dev.sluice.store.db.Transaction;
import io.agroal.api.AgroalDataSource;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;

/** A database that nodes share. Each write has a transaction of its own, since the server groups their syncs itself. */
public final class Postgres implements Database {
    private static final int CONNECTIONS = 10;
    private static final Duration WAIT_FOR_CONNECTION = Duration.ofSeconds(5);
    private static final int DEADLOCK_TRIES = 4;
    private static final String DEADLOCK = "40P01";
    private static final String READ_ONLY = "25006";
    private static final String SHUT_DOWN = "57P";
    private static final String BROKEN = "08";

    private final Listeners listeners = new Listeners();
    private final PostgresConnections connections;
    private final AgroalDataSource pool;
    private final Jdbi jdbi;
    private final Notifications notifications;

    public Postgres(String url, Properties credentials) {
        connections = new PostgresConnections(url, credentials);
        Schema.migrate(connections.forMigrations(), Dialect.POSTGRESQL);
        pool = connections.openPool(CONNECTIONS, WAIT_FOR_CONNECTION);
        jdbi = Dialect.POSTGRESQL.jdbi(pool);
        notifications = new Notifications(connections, listeners, this::dropConnections);
    }

    @Override
    public <T> T read(Function<Handle, T> query) {
        try {
            return connections.pooled() ? inTransaction(query) : jdbi.withHandle(query::apply);
        } catch (RuntimeException e) {
            throw translate(e);
        }
    }

    @Override
    public <T> T write(Function<Transaction, T> write) {
        // Interrupting a fiber closes the socket that it reads, which would leave the commit in doubt. So the
        // write gets a fiber of its own; the timeouts above bound the wait for it.
        try {
            return CompletableFuture.supplyAsync(() -> commit(write), Thread::startVirtualThread)
                    .join();
        } catch (CompletionException e) {
            throw translate(e.getCause() instanceof RuntimeException cause ? cause : e);
        }
    }

    private <T> T commit(Function<Transaction, T> write) {
        for (int tries = 1; ; tries++) {
            var changes = new LinkedHashSet<Change>();
            try {
                T result = inTransaction(sql -> {
                    T value = write.apply(new Transaction(sql, changes));
                    notifications.send(sql, changes);
                    return value;
                });
                listeners.publish(changes);
                return result;
            } catch (JdbiException e) {
                if (!SqlFailures.sqlState(e).equals(DEADLOCK) || tries == DEADLOCK_TRIES) {
                    // If only the commit's answer was lost, other nodes hear of the changes, and so must this one.
                    listeners.publish(changes.isEmpty() ? List.of() : List.of(new Change.Missed()));
                    throw e;
                }
            }
        }
    }

    private <T> T inTransaction(Function<Handle, T> work) {
        return jdbi.inTransaction(sql -> {
            connections.prepare(sql);
            return work.apply(sql);
        });
    }

    /** After a failover the connections may lead to a server that is up, and is no longer the primary. */
    private RuntimeException translate(RuntimeException failure) {
        String state = SqlFailures.sqlState(failure);
        if (state.equals(READ_ONLY) || state.startsWith(SHUT_DOWN) || state.startsWith(BROKEN)) {
            dropConnections();
        }
        return SqlFailures.translate(failure);
    }

    /** After a restart of the server every pooled connection is dead, and would otherwise fail one caller each. */
    private void dropConnections() {
        pool.flush(AgroalDataSource.FlushMode.GRACEFUL);
    }

    @Override
    public void listen(Consumer<Change> listener) {
        listeners.add(listener);
    }

    @Override
    public boolean shared() {
        return true;
    }

    @Override
    public void close() {
        notifications.close();
        pool.close();
    }
}
