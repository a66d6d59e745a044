package dev.sluice.store;

import dev.sluice.upload.queue.Change;
import io.agroal.api.AgroalDataSource;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;

/** A database that nodes share. Each write has a transaction of its own, since the server groups their syncs itself. */
final class Postgres implements Database {
    private static final int CONNECTIONS = 10;
    private static final Duration WAIT_FOR_CONNECTION = Duration.ofSeconds(5);
    private static final int DEADLOCK_TRIES = 4;
    private static final String DEADLOCK = "40P01";

    /**
     * A frozen node must not keep its locks, and no statement may wait for ever. The queue's tables go from empty to
     * huge faster than statistics follow, so the planner is told to use the indexes that every statement was written for.
     */
    private static final String SESSION = "-c idle_in_transaction_session_timeout=5s -c statement_timeout=20s"
            + " -c synchronous_commit=on -c enable_seqscan=off -c enable_bitmapscan=off -c enable_sort=off -c jit=off";

    private final Listeners listeners = new Listeners();
    private final AgroalDataSource pool;
    private final Jdbi jdbi;
    private final Notifications notifications;

    Postgres(String url, Properties credentials) {
        Properties settings = settings(credentials);
        if (Driver.parseURL(url, settings) == null) {
            throw new StoreException("sluice.database.url must look like jdbc:postgresql://host:5432/database");
        }
        pool = Pools.open(Driver.class, url, settings, CONNECTIONS, WAIT_FOR_CONNECTION);
        try {
            Schema.migrate(migrations(url, credentials), Dialect.POSTGRESQL);
        } catch (StoreException e) {
            pool.close();
            throw e;
        }
        jdbi = Dialect.POSTGRESQL.jdbi(pool);
        notifications = new Notifications(
                () -> Objects.requireNonNull(new Driver().connect(url, settings)), listeners, this::dropConnections);
    }

    private static Properties settings(Properties credentials) {
        var settings = new Properties();
        settings.putAll(credentials);
        PGProperty.APPLICATION_NAME.set(settings, "sluice");
        PGProperty.CONNECT_TIMEOUT.set(settings, 3);
        PGProperty.LOGIN_TIMEOUT.set(settings, 4);
        PGProperty.SOCKET_TIMEOUT.set(settings, 25);
        PGProperty.TCP_KEEP_ALIVE.set(settings, true);
        PGProperty.REWRITE_BATCHED_INSERTS.set(settings, true);
        PGProperty.LOG_SERVER_ERROR_DETAIL.set(settings, false);
        PGProperty.OPTIONS.set(settings, SESSION);
        return settings;
    }

    /** Connections without the session's time limits, since a migration, or the wait for another node's, may be long. */
    private static DataSource migrations(String url, Properties credentials) {
        var connections = new PGSimpleDataSource();
        connections.setLoginTimeout(10);
        connections.setUrl(url);
        Optional.ofNullable(PGProperty.USER.getOrNull(credentials)).ifPresent(connections::setUser);
        Optional.ofNullable(PGProperty.PASSWORD.getOrNull(credentials)).ifPresent(connections::setPassword);
        return connections;
    }

    @Override
    public <T> T read(Function<Handle, T> query) {
        try {
            return jdbi.withHandle(query::apply);
        } catch (RuntimeException e) {
            throw Failures.translate(e);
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
            throw Failures.translate(e.getCause() instanceof RuntimeException cause ? cause : e);
        }
    }

    private <T> T commit(Function<Transaction, T> write) {
        for (int tries = 1; ; tries++) {
            var changes = new LinkedHashSet<Change>();
            try {
                T result = jdbi.inTransaction(sql -> {
                    T value = write.apply(new Transaction(sql, changes));
                    notifications.send(sql, changes);
                    return value;
                });
                listeners.tell(changes);
                return result;
            } catch (JdbiException e) {
                boolean deadlock = Failures.sqlCause(e)
                        .filter(cause -> DEADLOCK.equals(cause.getSQLState()))
                        .isPresent();
                if (!deadlock || tries == DEADLOCK_TRIES) {
                    // If only the commit's answer was lost, other nodes hear of the changes, and so must this one.
                    listeners.tell(changes.isEmpty() ? List.of() : List.of(new Change.Missed()));
                    throw e;
                }
            }
        }
    }

    /** After a restart of the server every pooled connection is dead, and would otherwise fail one caller each. */
    private void dropConnections() {
        pool.flush(AgroalDataSource.FlushMode.GRACEFUL);
    }

    @Override
    public Listeners listeners() {
        return listeners;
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
