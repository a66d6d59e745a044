package dev.sluice.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.engine.job.JobJson;
import dev.sluice.engine.queue.Change;
import dev.sluice.store.db.Listeners;
import dev.sluice.store.db.SqlFailures;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Handle;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/**
 * Carries changes between nodes with {@code NOTIFY}, which is delivered if and when its transaction commits. A payload is
 * the sender's name and then one change on each line, as its type and its JSON. Behind a pooler a node still tells the
 * others, but cannot listen, and so looks at everything again each second.
 */
final class Notifications implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Notifications.class);

    /** The server takes 8,000 bytes. */
    private static final int PAYLOAD_BYTES = 7000;

    private static final Duration PING_EVERY = Duration.ofSeconds(5);
    private static final Duration POLL_EVERY = Duration.ofSeconds(1);
    private static final Duration RECONNECT_AFTER = Duration.ofMillis(500);

    /** A channel belongs to the whole database, so it is named after this schema's store. */
    private static final String CHANNEL = "(SELECT 'sluice_' || identity FROM store)";

    private static final Map<String, Class<? extends Change>> TYPES = Stream.of(Change.class.getPermittedSubclasses())
            .collect(Collectors.toMap(Class::getSimpleName, type -> type.asSubclass(Change.class)));

    private final String sender = UUID.randomUUID().toString();
    private final PostgresConnections connector;
    private final Listeners listeners;
    private final Runnable reconnected;
    private final Thread fiber;

    Notifications(PostgresConnections connector, Listeners listeners, Runnable reconnected) {
        this.connector = connector;
        this.listeners = listeners;
        this.reconnected = reconnected;
        this.fiber = Thread.ofVirtual().name("sluice-listen").start(this::run);
    }

    void send(Handle sql, Collection<Change> changes) {
        var payload = new StringBuilder();
        int bytes = 0;
        for (Change change : changes) {
            String line = "\n" + change.getClass().getSimpleName() + " " + JobJson.write(change);
            int length = line.getBytes(UTF_8).length;
            if (bytes + length > PAYLOAD_BYTES) {
                flush(sql, payload);
                bytes = 0;
            }
            payload.append(line);
            bytes += length;
        }
        flush(sql, payload);
    }

    @Override
    public void close() {
        fiber.interrupt();
    }

    private void flush(Handle sql, StringBuilder lines) {
        if (!lines.isEmpty()) {
            sql.execute("SELECT pg_notify(" + CHANNEL + ", ?)", sender + lines);
            lines.setLength(0);
        }
    }

    private void run() {
        try {
            while (connector.pooled()) {
                Thread.sleep(POLL_EVERY);
                listeners.publish(List.of(new Change.Missed()));
            }
            for (boolean first = true; ; first = false) {
                try (Connection connection = connector.connect()) {
                    if (!first) {
                        reconnected.run();
                    }
                    listen(connection);
                } catch (SQLException | RuntimeException e) {
                    LOG.debugf("Not hearing of other nodes' changes: %s", SqlFailures.firstLine(e));
                }
                Thread.sleep(RECONNECT_AFTER);
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void listen(Connection connection) throws SQLException {
        try (var statement = connection.createStatement()) {
            try (ResultSet channel = statement.executeQuery(CHANNEL)) {
                channel.next();
                statement.execute("LISTEN " + channel.getString(1));
            }
            listeners.publish(List.of(new Change.Missed()));
            while (!Thread.currentThread().isInterrupted()) {
                PGNotification[] news =
                        connection.unwrap(PGConnection.class).getNotifications((int) PING_EVERY.toMillis());
                if (news.length == 0) {
                    statement.execute("SELECT 1");
                }
                for (PGNotification notification : news) {
                    hear(notification.getParameter());
                }
            }
        }
    }

    private void hear(String payload) {
        if (!payload.startsWith(sender)) {
            listeners.publish(payload.lines().skip(1).map(Notifications::parse).toList());
        }
    }

    /** During an upgrade a newer node may tell of a change that this one does not know. */
    private static Change parse(String line) {
        String[] typeAndJson = line.split(" ", 2);
        Class<? extends Change> type = TYPES.get(typeAndJson[0]);
        return type == null ? new Change.Missed() : JobJson.read(typeAndJson[1], type);
    }
}
