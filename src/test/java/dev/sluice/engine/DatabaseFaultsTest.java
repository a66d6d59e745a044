package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.engine.job.JobState;
import dev.sluice.testing.PostgresServer;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.RunningEngine;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What operators do to a PostgreSQL server, or put in front of it. */
@Tag("servers")
class DatabaseFaultsTest {
    private static final String JOB = "{'from': 'src:', 'to': 'partner:'}";
    private static final Duration TIMEOUT = Duration.ofSeconds(40);

    private final Receiver receiver = Receiver.start();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>(List.of(receiver));

    @TempDir
    Path folder;

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"transaction", "session"})
    void nodesWorkTogetherThroughPgBouncer(String mode) throws Exception {
        Map<String, String> files = SampleFiles.make(folder.resolve("src"), 500);
        PostgresServer server = PostgresServer.shared();
        int port = ServerProcess.freePort();
        opened.push(server.pgBouncer(port, mode));
        String url = server.newDatabase().url().replace(":" + server.port() + "/", ":" + port + "/");
        RunningEngine one = start("one", url);
        RunningEngine other = start("other", url);
        receiver.hold();

        String job = one.create(JOB);
        receiver.awaitOpen(4);
        other.engine().remotes().override("partner", 6);
        receiver.awaitOpen(6);
        receiver.release();

        assertThat(other.finish(job).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(SampleFiles.received(receiver, "")).isEqualTo(files);
        assertThat(receiver.arrivals()).hasSize(500);
        assertThat(receiver.peakOpen()).isEqualTo(6);
        assertThat(new PostgresServer.Database(url)
                        .number("SELECT count(*) FROM pg_settings WHERE name = 'enable_sort' AND setting = 'on'"))
                .as("a setting of ours is left on no connection that others get")
                .isEqualTo(1);
    }

    @Test
    void aJobGoesOnAfterAFailoverToAStandbyThatIsNamedFirst() throws Exception {
        Map<String, String> files = SampleFiles.make(folder.resolve("src"), 300);
        PostgresServer primary = PostgresServer.own();
        String url = primary.newDatabase().url();
        PostgresServer standby = primary.synchronousStandby();
        opened.push(standby::crash);
        RunningEngine node = start("one", url.replace("//", "//127.0.0.1:" + standby.port() + ","));
        receiver.hold();
        String job = node.create(JOB);
        receiver.release(4);

        primary.crash();
        await().atMost(TIMEOUT).until(() -> !node.engine().ready());
        receiver.release();
        standby.promote();

        await().atMost(TIMEOUT).until(node.engine()::ready);
        assertThat(node.finish(job).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(SampleFiles.received(receiver, "")).isEqualTo(files);
        assertThat(receiver.peakOpen()).isEqualTo(4);
    }

    /** A planned switch leaves the connections open, to a server that takes no more writes. */
    @Test
    void aNodeLeavesAPrimaryThatHasTurnedReadOnly() throws Exception {
        SampleFiles.make(folder.resolve("src"), 10);
        PostgresServer old = PostgresServer.own();
        opened.push(old::crash);
        PostgresServer.Database database = old.newDatabase();
        PostgresServer standby = old.synchronousStandby();
        opened.push(standby::crash);
        RunningEngine node = start(
                "one", database.url().replace(old.port() + "/", old.port() + ",127.0.0.1:" + standby.port() + "/"));

        database.execute("ALTER SYSTEM SET default_transaction_read_only = on");
        database.execute("SELECT pg_reload_conf()");
        await().atMost(TIMEOUT).until(() -> !node.engine().ready());
        standby.promote();

        await().atMost(TIMEOUT).until(node.engine()::ready);
        String job = await().atMost(TIMEOUT).ignoreExceptions().until(() -> node.create(JOB), Objects::nonNull);
        assertThat(node.finish(job).state()).isEqualTo(JobState.SUCCEEDED);
    }

    /** The other files, which show that it is an outage, come only when the database answers again. */
    @ParameterizedTest
    @ValueSource(strings = {"PERFORM pg_sleep(1)", "RAISE admin_shutdown"})
    void theFirstFileOfAnOutageDoesNotFailWhileAClaimIsDelayed(String fault) throws Exception {
        SampleFiles.make(folder.resolve("src"), 50);
        PostgresServer.Database database = PostgresServer.shared().newDatabase();
        RunningEngine node = start("one", database.url());
        receiver.script(_ -> Receiver.Answer.status(404)).hold();
        String first = node.sendAlone("partner", "first", "text").id();
        receiver.awaitOpen(1);
        database.execute("""
                CREATE SEQUENCE calls;
                CREATE FUNCTION fault() RETURNS trigger LANGUAGE plpgsql AS
                    $$ BEGIN IF nextval('calls') = 1 THEN %s; END IF; RETURN NEW; END $$;
                CREATE TRIGGER fault BEFORE INSERT ON claims FOR EACH ROW EXECUTE FUNCTION fault()""".formatted(fault));
        String others = node.create(JOB);
        await().atMost(TIMEOUT).until(() -> database.number("SELECT count(*) FROM calls WHERE is_called") == 1);

        receiver.release();
        await().atMost(TIMEOUT)
                .until(() -> node.engine().remotes().get("partner").state().equals("held"));
        receiver.script(_ -> Receiver.Answer.usual());

        assertThat(node.finish(first).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(node.finish(others).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(receiver.stored("first").text()).isEqualTo("text");
    }

    @Test
    void oneFileInFlightHasTheWholeByteRate() throws Exception {
        SampleFiles.write(folder, "src/a", "x".repeat(300_000));
        // At a 4,000th of the rate the file would take over an hour.
        RunningEngine node = start(
                "one", PostgresServer.shared().newDatabase().url(), "max-parallel: 4000, max-bytes-per-second: 300K");

        assertThat(node.finish(node.create(JOB)).state()).isEqualTo(JobState.SUCCEEDED);
    }

    private RunningEngine start(String name, String url) throws IOException {
        return start(name, url, "max-parallel: 4");
    }

    private RunningEngine start(String name, String url, String limits) throws IOException {
        RunningEngine node = RunningEngine.start(
                folder.resolve(name),
                new PostgresServer.Database(url).settings() + """
                remotes:
                  src: {type: file, path: ../src}
                  partner: {type: http, url: "%s", %s}
                """.formatted(receiver.url(), limits));
        opened.push(node);
        return node;
    }
}
