package dev.sluice.store.sqlite;

import dev.sluice.engine.queue.Change;
import dev.sluice.store.StoreException;
import dev.sluice.store.db.Database;
import dev.sluice.store.db.Dialect;
import dev.sluice.store.db.Listeners;
import dev.sluice.store.db.Pools;
import dev.sluice.store.db.Schema;
import dev.sluice.store.db.SqlFailures;
import dev.sluice.store.db.Transaction;
import io.agroal.api.AgroalDataSource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.sqlite.JDBC;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** A database in one file, for one process: one writer that commits in groups, and readers that never wait for it. */
public final class Sqlite implements Database {
    private static final int READERS = 4;
    private static final Duration WAIT = Duration.ofSeconds(30);

    private final Listeners listeners = new Listeners();
    private final AgroalDataSource readPool;

    private final Jdbi readers;
    private final GroupCommit writer;

    public Sqlite(Path file) {
        String url = "jdbc:sqlite:" + file.toUri();
        readPool = Pools.open(JDBC.class, url, settings(2).toProperties(), READERS, WAIT);
        try {
            Schema.migrate(readPool, Dialect.SQLITE);
        } catch (StoreException e) {
            readPool.close();
            throw e;
        }

        readers = Dialect.SQLITE.jdbi(readPool);
        var unpooled = new SQLiteDataSource(settings(16));
        unpooled.setUrl(url);
        writer = new GroupCommit(
                Dialect.SQLITE.jdbi(unpooled).setStatementBuilderFactory(_ -> new StatementCache()), listeners);
    }

    /** Does the work that a process's first database costs, on one in memory. */
    public static void preload() {
        SqliteLibrary.load();
        var memory = new SQLiteDataSource();
        memory.setUrl("jdbc:sqlite::memory:");
        var _ = Dialect.SQLITE
                .jdbi(memory)
                .withHandle(sql -> sql.createQuery("SELECT <now> + :one")
                        .bind("one", 1)
                        .mapTo(Long.class)
                        .one());
    }

    private static SQLiteConfig settings(int cacheMebibytes) {
        var config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        config.setTempStore(SQLiteConfig.TempStore.MEMORY);
        config.setBusyTimeout((int) WAIT.toMillis());
        config.setCacheSize(-1024 * cacheMebibytes);
        config.setJournalSizeLimit(64 << 20);
        config.setGetGeneratedKeys(false);
        return config;
    }

    @Override
    public <T> T read(Function<Handle, T> query) {
        try {
            return readers.withHandle(query::apply);
        } catch (RuntimeException e) {
            throw SqlFailures.translate(e);
        }
    }

    @Override
    public <T> T write(Function<Transaction, T> write) {
        return writer.write(write);
    }

    @Override
    public void listen(Consumer<Change> listener) {
        listeners.add(listener);
    }

    @Override
    public boolean shared() {
        return false;
    }

    @Override
    public boolean writable() {
        return writer.writable();
    }

    @Override
    public void close() {
        writer.close();
        readPool.close();
    }
}
