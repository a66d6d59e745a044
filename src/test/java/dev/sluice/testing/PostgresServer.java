package dev.sluice.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** A PostgreSQL server on loopback, from the programs on the PATH, that lives as long as this JVM. */
public final class PostgresServer {
    private static final boolean ROOT = System.getProperty("user.name").equals("root");
    private static final String USER = "sluice";
    private static PostgresServer shared;

    private final int port = ServerProcess.freePort();
    private final Path folder;
    private int databases;

    /** An empty database. */
    public record Database(String url) {
        /** The part of the settings that names it, as it goes below {@code sluice:}. */
        public String settings() {
            return "database: {url: \"%s\"}\n".formatted(url);
        }

        public Connection connect() throws SQLException {
            return new org.postgresql.Driver().connect(url, new Properties());
        }

        public void execute(String statement) throws SQLException {
            try (var connection = connect();
                    var sql = connection.createStatement()) {
                sql.execute(statement);
            }
        }

        public long number(String query) throws SQLException {
            try (var connection = connect();
                    var sql = connection.createStatement();
                    var row = sql.executeQuery(query)) {
                row.next();
                return row.getLong(1);
            }
        }
    }

    /** A new server, or with a primary, a standby that follows it. */
    private PostgresServer(PostgresServer primary) throws IOException {
        folder = Files.createTempDirectory("sluice-postgres");
        if (ROOT) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
        if (primary == null) {
            run("initdb", "-D", data(), "-U", USER, "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
        } else {
            run(
                    "pg_basebackup",
                    "-D",
                    data(),
                    "-h",
                    "127.0.0.1",
                    "-p",
                    "" + primary.port,
                    "-U",
                    USER,
                    "-R",
                    "-N",
                    "-c",
                    "fast");
        }
        Files.writeString(Path.of(data(), "postgresql.conf"), """
                listen_addresses = '127.0.0.1'
                port = %d
                unix_socket_directories = ''
                shared_preload_libraries = 'pg_stat_statements'
                """.formatted(port), StandardOpenOption.APPEND);
        Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
        start();
    }

    public static synchronized PostgresServer shared() {
        if (shared == null) {
            shared = create(null);
        }
        return shared;
    }

    /** A server for one test alone, which crashes it at its end. */
    public static PostgresServer own() {
        return create(null);
    }

    /** Starts a copy of this server that has every commit before this one reports it. */
    public PostgresServer synchronousStandby() throws SQLException {
        PostgresServer standby = create(this);
        database("postgres").execute("ALTER SYSTEM SET synchronous_standby_names = '*'");
        database("postgres").execute("SELECT pg_reload_conf()");
        await().until(() ->
                database("postgres").number("SELECT count(*) FROM pg_stat_replication WHERE sync_state = 'sync'") == 1);
        return standby;
    }

    /** Makes a standby the primary. */
    public void promote() {
        run("pg_ctl", "-D", data(), "promote");
    }

    public int port() {
        return port;
    }

    /** Starts PgBouncer in front of this server, on this port and in this mode. */
    public ServerProcess pgBouncer(int listen, String mode) throws IOException {
        Path users = Files.writeString(folder.resolve("users" + listen), "\"%s\" \"\"\n".formatted(USER));
        Path settings =
                Files.writeString(folder.resolve("pgbouncer" + listen), """
                [databases]
                * = host=127.0.0.1 port=%d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = trust
                auth_file = %s
                pool_mode = %s
                default_pool_size = 30
                server_round_robin = 1
                """.formatted(port, listen, users, mode));
        return new ServerProcess(
                asOwner("pgbouncer", settings.toString()), Map.of(), folder.resolve("log" + listen), () -> {
                    new Socket(InetAddress.getLoopbackAddress(), listen).close();
                    return true;
                });
    }

    public synchronized Database newDatabase() {
        String name = "test" + ++databases;
        try {
            database("postgres").execute("CREATE DATABASE " + name);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return database(name);
    }

    /** Stops the server with no warning and no checkpoint, as a power cut would. */
    public void crash() {
        run("pg_ctl", "-D", data(), "-m", "immediate", "stop");
    }

    /** Starts the server, unless it runs. */
    public void start() {
        if (!running()) {
            run("pg_ctl", "-D", data(), "-l", folder.resolve("log").toString(), "start");
        }
    }

    private static PostgresServer create(PostgresServer primary) {
        try {
            return new PostgresServer(primary);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean running() {
        return Files.exists(Path.of(data(), "postmaster.pid"));
    }

    private void remove() {
        if (running()) {
            crash();
        }
        ServerProcess.run(List.of("rm", "-r", folder.toString()), Map.of());
    }

    private Database database(String name) {
        return new Database("jdbc:postgresql://127.0.0.1:%d/%s?user=%s".formatted(port, name, USER));
    }

    private String data() {
        return folder.resolve("data").toString();
    }

    private void run(String... command) {
        ServerProcess.run(asOwner(command), Map.of());
    }

    private List<String> asOwner(String... command) {
        var line = new ArrayList<>(List.of("env", "-C", folder.toString()));
        if (ROOT) {
            // The server refuses to run as root.
            line.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
        }
        line.addAll(List.of(command));
        return line;
    }
}
