package dev.sluice.store.sqlite;

import dev.sluice.engine.job.JobJson;
import dev.sluice.engine.plan.ListingIndex;
import dev.sluice.engine.queue.model.Ids;
import dev.sluice.remote.capability.Entry;
import dev.sluice.store.db.BatchStatement;
import dev.sluice.store.db.Columns;
import dev.sluice.store.db.Dialect;
import dev.sluice.store.db.SqlFailures;
import dev.sluice.store.db.Transaction;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/**
 * An index in a SQLite file of its own, whatever database has the queue. Nothing in it needs to last, so it has no
 * journal, is never synced or committed, and loses its name as soon as it is open.
 */
public final class SqliteListingIndex implements ListingIndex {
    private static final int CACHE_KIB = 16 << 10;
    private static final String COLUMNS = "key, size, modified, version, md5";

    private final Handle sql;

    /** Makes it in this folder. */
    public SqliteListingIndex(Path folder) {
        SqliteLibrary.load();
        Path file = folder.resolve(Ids.next() + ".tmp");
        var config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.OFF);
        config.setSynchronous(SQLiteConfig.SynchronousMode.OFF);
        config.setLockingMode(SQLiteConfig.LockingMode.EXCLUSIVE);
        config.setTempStore(SQLiteConfig.TempStore.MEMORY);
        config.setCacheSize(-CACHE_KIB);
        config.setGetGeneratedKeys(false);
        var connections = new SQLiteDataSource(config);
        connections.setUrl("jdbc:sqlite:" + file.toUri());
        try {
            sql = Dialect.SQLITE
                    .jdbi(connections)
                    .setStatementBuilderFactory(_ -> new StatementCache())
                    .open();
            sql.begin();
            String columns = "key TEXT PRIMARY KEY, size INTEGER, modified INTEGER, version TEXT, md5 TEXT";
            sql.execute("CREATE TABLE destination (" + columns + ", matched INTEGER DEFAULT 0) WITHOUT ROWID");
            sql.execute("CREATE TABLE deferred (" + columns + ") WITHOUT ROWID");
            sql.execute("CREATE TABLE matched_batches (files TEXT)");
            sql.execute("CREATE TABLE marks (mark TEXT PRIMARY KEY) WITHOUT ROWID");
        } catch (JdbiException e) {
            throw SqlFailures.translate(e);
        } finally {
            var _ = file.toFile().delete();
        }
    }

    @Override
    public void addDestination(List<Entry.File> files) {
        insert("destination", files);
    }

    @Override
    public Map<String, Entry.File> match(Collection<String> keys) {
        return use(() -> sql.createQuery("UPDATE destination SET matched = 1 WHERE key IN <texts> RETURNING " + COLUMNS)
                .bind("texts", Columns.texts(keys))
                .map(SqliteListingIndex::file)
                .collectToMap(Entry.File::key, file -> file));
    }

    @Override
    public List<Entry.File> unmatched(String after, int max) {
        return use(() -> sql.select(
                        "SELECT " + COLUMNS + " FROM destination WHERE key > ? AND NOT matched ORDER BY key LIMIT ?",
                        after,
                        max)
                .map(SqliteListingIndex::file)
                .list());
    }

    @Override
    public void defer(List<Entry.File> files) {
        insert("deferred", files);
    }

    @Override
    public List<Entry.File> takeDeferred(@Nullable String upTo, int max) {
        // In SQLite a blob is higher than any text.
        String first = "SELECT key FROM deferred WHERE key <= coalesce(?, x'') ORDER BY key LIMIT ?";
        return use(() -> sql.createQuery("DELETE FROM deferred WHERE key IN (" + first + ") RETURNING " + COLUMNS)
                .bind(0, upTo)
                .bind(1, max)
                .map(SqliteListingIndex::file)
                .list());
    }

    @Override
    public void mark(Collection<String> marks) {
        use(() -> sql.createUpdate("INSERT OR IGNORE INTO marks SELECT * FROM <texts>")
                .bind("texts", Columns.texts(marks))
                .execute());
    }

    @Override
    public Set<String> marked(Collection<String> marks) {
        return use(() -> sql.createQuery("SELECT mark FROM marks WHERE mark IN <texts>")
                .bind("texts", Columns.texts(marks))
                .mapTo(String.class)
                .set());
    }

    /** Keeps files of the destination that have been matched already, as one row, and so at a fraction of the cost. */
    void setAside(List<Entry.File> matched) {
        if (!matched.isEmpty()) {
            String files = JobJson.write(matched.stream()
                    .map(file -> Arrays.asList(file.key(), file.size(), file.modified(), file.version(), file.md5()))
                    .toList());
            use(() -> sql.execute("INSERT INTO matched_batches VALUES (?)", files));
        }
    }

    /** Puts what was set aside among the destination's other files. */
    void restore() {
        use(() -> sql.execute("""
                INSERT OR IGNORE INTO destination
                SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, 1
                FROM matched_batches, json_each(files)"""));
        use(() -> sql.execute("DELETE FROM matched_batches"));
    }

    @Override
    public synchronized void close() {
        try {
            sql.getConnection().close();
        } catch (SQLException _) {
            // The file has no name, and goes with its descriptor.
        }
    }

    private void insert(String table, List<Entry.File> files) {
        if (files.isEmpty()) {
            return;
        }
        use(() -> {
            try (var rows = new BatchStatement(
                    new Transaction(sql, Set.of()),
                    "INSERT OR IGNORE INTO " + table + " (" + COLUMNS + ") VALUES (?, ?, ?, ?, ?)")) {
                files.forEach(file -> rows.set(file.key())
                        .set(file.size())
                        .set(file.modified())
                        .set(file.version())
                        .set(file.md5())
                        .next());
                rows.execute();
            }
            return true;
        });
    }

    private synchronized <T> T use(Supplier<T> statement) {
        try {
            return statement.get();
        } catch (JdbiException e) {
            throw SqlFailures.translate(e);
        }
    }

    private static Entry.File file(ResultSet row, StatementContext unused) throws SQLException {
        return new Entry.File(row.getString(1), row.getLong(2), row.getLong(3), row.getString(4), row.getString(5));
    }
}
