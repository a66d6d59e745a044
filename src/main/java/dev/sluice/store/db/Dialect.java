package dev.sluice.store.db;

import java.util.Map;
import javax.sql.DataSource;
import org.jdbi.v3.core.Jdbi;

/** The words in which the two databases differ. A statement names one in angle brackets, a migration as a placeholder. */
public enum Dialect {
    /** With one writer at a time there is nothing to lock. */
    SQLITE(
            Map.of(
                    "ids", "(SELECT value FROM json_each(:ids))",
                    "texts", "(SELECT value FROM json_each(:texts))",
                    "now", "CAST(unixepoch('subsec') * 1000 AS BIGINT)",
                    "forUpdate", "",
                    "forKeyShare", "",
                    "skipLocked", "",
                    "skipLockedFiles", "",
                    "lockShares", "1"),
            Map.of(
                    "serial", "INTEGER PRIMARY KEY AUTOINCREMENT",
                    "bytewise_text", "TEXT",
                    "clustered", "WITHOUT ROWID",
                    "random_name", "lower(hex(randomblob(8)))")),

    POSTGRESQL(
            Map.of(
                    "ids", "(SELECT CAST(value AS BIGINT) FROM json_array_elements_text(CAST(:ids AS JSON)))",
                    "texts", "(SELECT value FROM json_array_elements_text(CAST(:texts AS JSON)))",
                    "now", "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)",
                    "forUpdate", "FOR UPDATE",
                    "forKeyShare", "FOR KEY SHARE",
                    "skipLocked", "FOR UPDATE SKIP LOCKED",
                    "skipLockedFiles", "FOR UPDATE OF f SKIP LOCKED",
                    "lockShares", "pg_advisory_xact_lock(CAST(CAST(CAST('shares' AS regclass) AS oid) AS BIGINT))"),
            Map.of(
                    "serial", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
                    "bytewise_text", "TEXT COLLATE \"C\"",
                    "clustered", "",
                    "random_name", "substr(md5(CAST(random() AS TEXT)), 1, 16)"));
    @SuppressWarnings("ImmutableEnumChecker") // Map.of is immutable.
    private final Map<String, String> words, placeholders;

    Dialect(Map<String, String> words, Map<String, String> placeholders) {
        this.words = words;
        this.placeholders = placeholders;
    }

    public Jdbi jdbi(DataSource connections) {
        Jdbi jdbi = Jdbi.create(connections);
        words.forEach(jdbi::define);
        return jdbi;
    }

    Map<String, String> placeholders() {
        return placeholders;
    }
}
