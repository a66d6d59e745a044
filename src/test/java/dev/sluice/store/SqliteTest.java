package dev.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.store.db.Schema;
import dev.sluice.store.sqlite.Sqlite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteTest {
    private static final StoreFixture.Opener SQLITE =
            (folder, clock) -> SqlStore.sqlite(folder.resolve("a ?#%b.db"), clock);

    @Nested
    class OfJobs extends JobsConformance {
        OfJobs() {
            super(SQLITE);
        }
    }

    @Nested
    class OfClaims extends ClaimsConformance {
        OfClaims() {
            super(SQLITE);
        }
    }

    @Test
    void aStatementThatFailedWorksTheNextTime(@TempDir Path folder) {
        try (var database = new Sqlite(folder.resolve("sluice.db"))) {
            UnaryOperator<String> minify = json -> database.write(transaction -> transaction
                    .sql()
                    .select("SELECT json(?)", json)
                    .mapTo(String.class)
                    .one());
            assertThat(minify.apply("[ 1 ]")).isEqualTo("[1]");

            assertThatThrownBy(() -> minify.apply("[")).hasMessageContaining("malformed JSON");

            assertThat(minify.apply("[ 2 ]")).isEqualTo("[2]");
        }
    }

    @Test
    void aBugInAStatementIsNoOutage(@TempDir Path folder) {
        try (var database = new Sqlite(folder.resolve("sluice.db"))) {
            StoreFixture.assertBugsAreNoOutages(database);
        }
    }

    @Test
    void aSchemaFromANewerBuildIsRefused(@TempDir Path folder) throws SQLException {
        Path file = folder.resolve("sluice.db");
        SqlStore.sqlite(file, InstantSource.system()).close();
        try (var connection = new org.sqlite.SQLiteConfig().createConnection("jdbc:sqlite:" + file);
                var sql = connection.createStatement()) {
            assertThat(sql.executeUpdate("UPDATE flyway_schema_history SET version = '99' WHERE version = '%d'"
                            .formatted(Schema.VERSION)))
                    .isEqualTo(1);
        }

        assertThatThrownBy(() -> SqlStore.sqlite(file, InstantSource.system()))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("schema 99, from a newer Sluice");
    }

    @Test
    void aFileThatIsNoDatabaseIsRefusedAndLeftAlone(@TempDir Path folder) throws IOException {
        String text = "not a database\n".repeat(100);
        Path file = Files.writeString(folder.resolve("sluice.db"), text);

        assertThatThrownBy(() -> SqlStore.sqlite(file, InstantSource.system()))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("not a database");
        assertThat(file).hasContent(text);
    }
}
