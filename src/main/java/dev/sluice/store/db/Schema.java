package dev.sluice.store.db;

import dev.sluice.store.StoreException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** Brings a database to the schema that this build knows, and refuses one that is further. */
public final class Schema {
    public static final int VERSION = Migrations.NAMES.size();

    /** Flyway's table as it makes it in SQLite, with the row that has it begin after a version. */
    private static final String BASELINE = """
            CREATE TABLE flyway_schema_history (
                installed_rank INT NOT NULL PRIMARY KEY,
                version        VARCHAR(50),
                description    VARCHAR(200) NOT NULL,
                type           VARCHAR(20) NOT NULL,
                script         VARCHAR(1000) NOT NULL,
                checksum       INT,
                installed_by   VARCHAR(100) NOT NULL,
                installed_on   TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f', 'now')),
                execution_time INT NOT NULL,
                success        BOOLEAN NOT NULL
            );
            INSERT INTO flyway_schema_history (installed_rank, version, description, type, script, installed_by, execution_time, success)
            VALUES (1, '${version}', '<< Flyway Baseline >>', 'BASELINE', '<< Flyway Baseline >>', '', 0, TRUE);
            """;

    private Schema() {}

    public static void migrate(DataSource connections, Dialect dialect) {
        // Flyway takes half a second to find that there is nothing to do, and that is nearly every start.
        int found = version(connections);
        if (found > VERSION) {
            throw new StoreException("The database has schema %d, from a newer Sluice; this one knows schemas up to %d"
                    .formatted(found, VERSION));
        }
        if (found < VERSION && !(dialect == Dialect.SQLITE && createIfEmpty(connections, VERSION))) {
            upgrade(connections, dialect);
        }
    }

    /**
     * Gives an empty SQLite database a schema in one commit, and says whether it was empty. A command makes a database for
     * each new pair of source and destination, and Flyway would be a fifth of its start.
     */
    static boolean createIfEmpty(DataSource connections, int version) {
        var script = new StringBuilder();
        Migrations.NAMES
                .subList(0, version)
                .forEach(name -> script.append(Migrations.text(name)).append('\n'));
        String sql = script + BASELINE.replace("${version}", Integer.toString(version));
        for (Map.Entry<String, String> placeholder :
                Dialect.SQLITE.placeholders().entrySet()) {
            sql = sql.replace("${" + placeholder.getKey() + "}", placeholder.getValue());
        }
        try (Connection connection = connections.getConnection();
                Statement statement = connection.createStatement()) {
            try (ResultSet any = statement.executeQuery("SELECT 1 FROM sqlite_schema")) {
                if (any.next()) {
                    return false;
                }
            }
            statement.executeUpdate("BEGIN IMMEDIATE;\n" + sql + "COMMIT;");
            return true;
        } catch (SQLException e) {
            throw new StoreException("The database cannot be made: " + SqlFailures.firstLine(e));
        }
    }

    private static void upgrade(DataSource connections, Dialect dialect) {
        try {
            Flyway.configure(Schema.class.getClassLoader())
                    .dataSource(connections)
                    .placeholders(dialect.placeholders())
                    .resourceProvider(new Migrations())
                    .javaMigrationClassProvider(List::of)
                    .load()
                    .migrate();
        } catch (FlywayException e) {
            throw new StoreException("The database cannot be migrated: " + SqlFailures.firstLine(e));
        }
    }

    private static int version(DataSource connections) {
        try (Connection connection = connections.getConnection();
                ResultSet tables = connection
                        .getMetaData()
                        .getTables(null, connection.getSchema(), "flyway_schema_history", null)) {
            if (!tables.next()) {
                return 0;
            }
            try (var query = connection.prepareStatement(
                            "SELECT max(CAST(version AS INTEGER)) FROM flyway_schema_history WHERE success");
                    ResultSet last = query.executeQuery()) {
                return last.next() ? last.getInt(1) : 0;
            }
        } catch (SQLException e) {
            throw new StoreException("The database cannot be opened: " + SqlFailures.firstLine(e));
        }
    }
}
