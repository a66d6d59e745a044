package dev.sluice.store.postgres;

import dev.sluice.store.StoreException;
import dev.sluice.store.db.Pools;
import dev.sluice.store.db.SqlFailures;
import io.agroal.api.AgroalDataSource;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * How to connect to one PostgreSQL database: straight to its primary, or through a pooler such as PgBouncer. A pooler may
 * give each transaction another server connection, so nothing that lasts for a session can be used there: no start-up
 * options, no named statements and no {@code LISTEN}.
 */
final class PostgresConnections {
    /**
     * A frozen node must not keep its locks, and no statement may wait for ever. The queue's tables go from empty to
     * huge faster than statistics follow, so the planner is told to use the indexes that every statement was written for.
     */
    private static final List<String> SESSION = List.of(
            "idle_in_transaction_session_timeout=5s",
            "statement_timeout=20s",
            "synchronous_commit=on",
            "enable_seqscan=off",
            "enable_bitmapscan=off",
            "enable_sort=off",
            "jit=off");

    private static final String FOR_ONE_TRANSACTION = SESSION.stream()
            .map(setting -> "set_config('%s', true)".formatted(setting.replace("=", "', '")))
            .collect(Collectors.joining(", ", "SELECT ", ""));

    private final String url;
    private final Properties settings = new Properties();
    private final boolean pooled;

    /**
     * Connects once, to see what is at the other end.
     *
     * @throws StoreException if that fails
     */
    PostgresConnections(String url, Properties credentials) {
        this.url = url;
        settings.putAll(credentials);
        PGProperty.APPLICATION_NAME.set(settings, "sluice");
        PGProperty.CONNECT_TIMEOUT.set(settings, 3);
        PGProperty.LOGIN_TIMEOUT.set(settings, 10);
        PGProperty.SOCKET_TIMEOUT.set(settings, 25);
        PGProperty.TCP_KEEP_ALIVE.set(settings, true);
        PGProperty.REWRITE_BATCHED_INSERTS.set(settings, true);
        PGProperty.LOG_SERVER_ERROR_DETAIL.set(settings, false);
        PGProperty.TARGET_SERVER_TYPE.set(settings, "primary");
        PGProperty.HOST_RECHECK_SECONDS.set(settings, 1);
        if (Driver.parseURL(url, settings) == null) {
            throw new StoreException("sluice.database.url must look like jdbc:postgresql://host:5432/database");
        }
        pooled = isPooler();
        PGProperty.LOGIN_TIMEOUT.set(settings, 4);
        if (pooled) {
            PGProperty.PREPARE_THRESHOLD.set(settings, 0);
        } else {
            PGProperty.OPTIONS.set(settings, "-c " + String.join(" -c ", SESSION));
        }
    }

    boolean pooled() {
        return pooled;
    }

    AgroalDataSource openPool(int size, Duration wait) {
        return Pools.open(Driver.class, url, settings, size, wait);
    }

    Connection connect() throws SQLException {
        return Objects.requireNonNull(new Driver().connect(url, settings));
    }

    /** Gives a transaction that has just begun the settings that a connection through a pooler cannot keep. */
    void prepare(Handle transaction) {
        if (pooled) {
            transaction.execute(FOR_ONE_TRANSACTION);
        }
    }

    /** Connections without the session's time limits, since a migration, or the wait for another node's, may be long. */
    DataSource forMigrations() {
        var connections = new PGSimpleDataSource();
        connections.setLoginTimeout(10);
        connections.setTargetServerType("primary");
        connections.setPrepareThreshold(0);
        connections.setUrl(url);
        Optional.ofNullable(PGProperty.USER.getOrNull(settings)).ifPresent(connections::setUser);
        Optional.ofNullable(PGProperty.PASSWORD.getOrNull(settings)).ifPresent(connections::setPassword);
        return connections;
    }

    /** A pooler greets its clients with a process id of its own making. */
    private boolean isPooler() {
        try (Connection connection = connect();
                var statement = connection.createStatement();
                ResultSet server = statement.executeQuery("SELECT pg_backend_pid()")) {
            return server.next()
                    && server.getInt(1) != connection.unwrap(PGConnection.class).getBackendPID();
        } catch (SQLException e) {
            throw new StoreException("The database cannot be opened: " + SqlFailures.firstLine(e));
        }
    }
}
