package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.app.Application;
import dev.sluice.concurrent.reactor.Fiber;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Job;
import dev.sluice.testing.OnFiber;
import dev.sluice.testing.PostgresServer;
import dev.sluice.testing.SampleFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What becomes of bodies when the store fails, or is not the one that accepted them. */
class RefusedBodiesTest extends EngineFixture {
    private String database = "";

    @Override
    String database() {
        return database;
    }

    @Test
    void bodiesThatSqliteDidNotWriteAreGoneAtOnce() throws Exception {
        open("", "");
        String job = sluice.create("{'to': 'partner:'}");
        try (Connection sqlite =
                DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("sluice-data/sluice.db"))) {
            execute(sqlite, "CREATE TRIGGER broken BEFORE INSERT ON files BEGIN SELECT RAISE(ABORT, 'broken'); END");
        }

        assertRefusedAndGone(job);
    }

    @Test
    @Tag("servers")
    void bodiesAreGoneAtOnceWhilePostgresIsAway() throws Exception {
        PostgresServer postgres = PostgresServer.shared();
        database = postgres.newDatabase().settings();
        open("", "");

        postgres.crash();
        try {
            assertRejected(Code.STORE_UNAVAILABLE, () -> sluice.sendAlone("partner", "a", "text"));
            assertThat(spooled()).isEmpty();
        } finally {
            postgres.start();
        }
    }

    @Test
    @Tag("servers")
    void bodiesWhoseCommitPostgresRefusedAreGoneAtOnce() throws Exception {
        openWithHookInCommit("RAISE 'broken';");

        assertRefusedAndGone(sluice.create("{'to': 'partner:'}"));
    }

    @Test
    @ExtendWith(OnFiber.class)
    @Tag("servers")
    void ofTwoCommitsWithoutAnAnswerTheLateOneKeepsItsBodyAndTheFailedOneDoesNot() throws Exception {
        PostgresServer.Database postgres = openWithHookInCommit("""
                PERFORM pg_advisory_xact_lock_shared(hashtext(NEW.key));
                IF NEW.key = 'failed' THEN RAISE 'broken'; END IF;""");
        String one = sluice.create("{'to': 'partner:'}");
        String another = sluice.create("{'to': 'partner:'}");
        try (Connection holder = postgres.connect()) {
            execute(holder, "SELECT pg_advisory_lock(hashtext('late')), pg_advisory_lock(hashtext('failed'))");
            Fiber<Job> late = Fiber.start(() -> sluice.addBody(one, "late", "kept"));
            Fiber<Job> failed = Fiber.start(() -> sluice.addBody(another, "failed", "dropped"));
            assertRejected(Code.STORE_UNAVAILABLE, late::await);
            assertRejected(Code.STORE_UNAVAILABLE, failed::await);
            assertThat(sluice.engine().spoolSize()).isEqualTo("kept".length() + "dropped".length());

            // By the time that the second is gone, the first has been looked at while it had no row.
            execute(holder, "SELECT pg_advisory_unlock(hashtext('failed'))");
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> sluice.engine().spoolSize(), size -> size == "kept".length());
        }

        await().until(() -> postgres.number("SELECT count(*) FROM files") == 1);
        sluice.engine().start();
        receiver.await("the late body", () -> receiver.arrivals().size() == 1);
        assertThat(receiver.stored("late").text()).isEqualTo("kept");
    }

    @Test
    void theBodiesOfAnotherDatabaseAreReportedAndKept() throws IOException {
        open("", "");
        sluice.sendAlone("partner", "a", "12345");
        sluice.sendAlone("partner", "b", "67");
        sluice.close();
        sluice = null;
        Map<String, String> before = SampleFiles.in(folder.resolve("sluice-data/spool"));
        Files.delete(folder.resolve("sluice-data/sluice.db"));
        List<String> warnings = new CopyOnWriteArrayList<>();
        Logger log = Logger.getLogger(Application.class.getName());
        // A command that ran in this process has turned warnings off.
        log.setLevel(Level.INFO);
        log.setFilter(line -> warnings.add(line.getLevel() + " " + line.getMessage()));

        try {
            start("");
        } finally {
            log.setFilter(null);
        }

        assertThat(warnings).singleElement().asString().contains("WARN", "2 bodies (7 bytes)", "restore sluice.db");
        assertThat(SampleFiles.in(folder.resolve("sluice-data/spool")))
                .isNotEmpty()
                .isEqualTo(before);
    }

    private void assertRefusedAndGone(String job) throws IOException {
        assertThatThrownBy(() -> sluice.addBody(job, "a", "text")).isInstanceOf(RuntimeException.class);
        assertThatThrownBy(() -> sluice.sendAlone("partner", "a", "text")).isInstanceOf(RuntimeException.class);

        assertThat(spooled()).isEmpty();
        assertThat(sluice.engine().spoolSize()).isZero();
    }

    /** The engine waits two seconds for any answer, and the code runs within each commit that adds a file. */
    private PostgresServer.Database openWithHookInCommit(String code) throws IOException, SQLException {
        PostgresServer.Database postgres = PostgresServer.shared().newDatabase();
        database = new PostgresServer.Database(
                        postgres.url() + (postgres.url().contains("?") ? "&" : "?") + "socketTimeout=2")
                .settings();
        open("", "");
        postgres.execute("""
                CREATE FUNCTION hook() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN %s RETURN NULL; END $$;
                CREATE CONSTRAINT TRIGGER hook AFTER INSERT ON files INITIALLY DEFERRED
                    FOR EACH ROW EXECUTE FUNCTION hook()""".formatted(code));
        return postgres;
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
