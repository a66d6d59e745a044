package dev.sluice.store.db;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteDataSource;

class SchemaTest {
    @TempDir
    Path folder;

    @Test
    void everyMigrationIsListed() throws IOException {
        try (var files = Files.list(Path.of("src/main/resources/db/migration"))) {
            assertThat(files.map(file -> file.getFileName().toString()))
                    .containsExactlyInAnyOrderElementsOf(Migrations.NAMES);
        }
    }

    @Test
    void aNewDatabaseIsAsFlywayWouldMakeItAndSoIsOneThatAnEarlierReleaseMade() {
        DataSource byFlyway = database("flyway");
        Flyway.configure()
                .dataSource(byFlyway)
                .placeholders(Dialect.SQLITE.placeholders())
                .load()
                .migrate();
        DataSource fresh = database("fresh");
        DataSource earlier = database("earlier");
        assertThat(Schema.createIfEmpty(earlier, Schema.VERSION - 1)).isTrue();
        assertThat(definitions(earlier)).isNotEqualTo(definitions(byFlyway));

        Schema.migrate(fresh, Dialect.SQLITE);
        Schema.migrate(earlier, Dialect.SQLITE);

        assertThat(definitions(fresh)).isEqualTo(definitions(byFlyway));
        assertThat(definitions(earlier)).isEqualTo(definitions(byFlyway));
    }

    private DataSource database(String name) {
        var connections = new SQLiteDataSource();
        connections.setUrl("jdbc:sqlite:" + folder.resolve(name));
        return connections;
    }

    private static List<String> definitions(DataSource connections) {
        return Jdbi.create(connections)
                .withHandle(sql -> sql.select(
                                "SELECT sql FROM sqlite_schema WHERE tbl_name <> 'flyway_schema_history' AND sql IS NOT NULL ORDER BY name")
                        .mapTo(String.class)
                        .list());
    }
}
