package dev.sluice.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobState;
import dev.sluice.engine.view.RemoteView;
import dev.sluice.remote.s3.ScriptedS3;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.RunningEngine;
import dev.sluice.testing.SampleFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A remote's trouble, as a job meets it. With one attempt a file, any attempt that was spent would fail the job. */
class OutagesTest {
    private final Receiver receiver = Receiver.start();
    private RunningEngine sluice;

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        sluice.close();
        receiver.close();
    }

    @ParameterizedTest
    @CsvSource({"http, 401, 401", "http, 503, 503", "webdav, 507, 507", "s3, 400, session token has expired"})
    void theRemoteWaitsSaysWhyIsProbedWithChangingFilesAndGoesOn(String type, int status, String reason)
            throws Exception {
        Map<String, String> files = SampleFiles.make(folder.resolve("src"), 50);
        receiver.script(_ -> ScriptedS3.error(status, "ExpiredToken"));
        start(type, "max-attempts: 1, max-parallel: 4");
        String job = sluice.create("{'from': 'src:d000', 'to': 'far:d000'}");

        assertThat(sluice.until(job, held -> held.reason() != null).reason()).contains("'far'", reason);
        RemoteView remote = sluice.engine().remotes().get("far");
        assertThat(remote.state()).isEqualTo("held");
        assertThat(remote.reason()).contains(reason);
        receiver.script(request ->
                request.method().equals("MKCOL") ? Answer.status(201) : ScriptedS3.error(status, "ExpiredToken"));
        int before = receiver.requests().size();
        receiver.awaitRequests(before + 3);
        assertThat(receiver.requests().subList(before, before + 3))
                .extracting(Receiver.Request::path)
                .doesNotHaveDuplicates();
        receiver.script(_ -> Answer.usual());

        assertThat(sluice.finish(job).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(SampleFiles.received(receiver, "in/")).isEqualTo(files);
        assertThat(sluice.files(job).values()).allMatch(file -> file.attempts() == 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {503, 507})
    void aFileThatAlwaysMeetsTroubleDoesNotHoldUpTheOthers(int status) throws Exception {
        SampleFiles.make(folder.resolve("src"), 100);
        receiver.script(request -> request.path().endsWith("f00003.txt") ? Answer.status(status) : Answer.usual());
        start("http", "max-attempts: 1, max-parallel: 1");

        String job = sluice.create("{'from': 'src:', 'to': 'far:'}");

        sluice.until(job, now -> now.files().done() == 99);
        assertThat(receiver.stored()).hasSize(99);
    }

    @Test
    void aBusyRemoteShowsALowerWorkingLimitAndWhy() throws Exception {
        Map<String, String> files = SampleFiles.make(folder.resolve("src"), 100);
        receiver.script(
                _ -> receiver.open() > 3 ? Answer.status(429) : Answer.usual().after(Duration.ofMillis(10)));
        start("http", "max-attempts: 1, max-parallel: 64");

        assertThat(sluice.finish(sluice.create("{'from': 'src:', 'to': 'far:'}"))
                        .state())
                .isEqualTo(JobState.SUCCEEDED);

        RemoteView remote = sluice.engine().remotes().get("far");
        assertThat(remote.state()).isEqualTo("throttled");
        assertThat(remote.workingLimit()).isLessThan(64);
        assertThat(remote.reason()).contains("429");
        assertThat(SampleFiles.received(receiver, "in/")).isEqualTo(files);
    }

    @Test
    void aFileThatChangesBetweenTriesGetsANewIdempotencyKeyAndOtherwiseKeepsIt() throws Exception {
        SampleFiles.write(folder, "src/a", "first");
        receiver.script(request -> request.number() < 3 ? Answer.status(500) : Answer.resetAfterBody());
        start("http", "max-attempts: 3, form-field: file");
        String job = sluice.create("{'from': 'src:', 'to': 'far:'}");
        assertThat(sluice.finish(job).state()).isEqualTo(JobState.FAILED);
        List<String> keys = receiver.requests().stream()
                .map(it -> it.header("Idempotency-Key"))
                .toList();
        assertThat(keys).hasSizeGreaterThan(2).containsOnly(keys.getFirst()).doesNotContainNull();

        SampleFiles.write(folder, "src/a", "second");
        receiver.script(_ -> Answer.usual());
        sluice.jobs().retry(job);

        assertThat(sluice.finish(job).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(receiver.stored("in").text()).contains("second");
        assertThat(receiver.stored("in").request().header("Idempotency-Key")).isNotIn(keys);
    }

    @Test
    void aFileThatChangesWhileItIsSentGoesAgainAndIsDoneInItsNewVersion() throws Exception {
        SampleFiles.write(folder, "src/a", "old ".repeat(50_000));
        start("http", "max-bytes-per-second: 20K");
        String job = sluice.create("{'from': 'src:', 'to': 'far:'}");
        receiver.awaitRequests(1);

        String edited = SampleFiles.write(folder, "src/a", "new");

        assertThat(sluice.finish(job).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(sluice.files(job).get("a").sha256()).isEqualTo(edited);
        assertThat(receiver.arrivals()).extracting(Receiver.Stored::sha256).containsExactly(edited);
    }

    @Test
    void aSecretThatTheServerRepeatsIsNotLogged() throws Exception {
        receiver.script(request ->
                Answer.status(500).header("Content-Type", "text/plain").body("not with " + request.header("X-Key")));
        SampleFiles.make(folder.resolve("src"), 1);
        var log = new ByteArrayOutputStream();
        var handler = new StreamHandler(log, new SimpleFormatter());
        Logger logger = Logger.getLogger("dev.sluice");
        // A command that ran in this process has turned warnings off.
        logger.setLevel(Level.INFO);
        logger.addHandler(handler);
        try {
            start("http", "max-attempts: 1, headers: {X-Key: open-sesame}");
            sluice.create("{'from': 'src:', 'to': 'far:', 'notify': {'to': 'far:done'}}");
            receiver.awaitRequests(3);
        } finally {
            logger.removeHandler(handler);
            handler.close();
        }

        assertThat(log.toString(StandardCharsets.UTF_8))
                .contains("not with ***")
                .doesNotContain("sesame");
    }

    @Test
    void aSecretThatTheServerRepeatsIsInNoJobFileRemoteOrStoredRow() throws Exception {
        SampleFiles.make(folder.resolve("src"), 3);
        receiver.script(request -> Answer.status(request.path().contains("f00000") ? 400 : 401)
                .header("Content-Type", "text/plain")
                .body("not with " + request.header("X-Key") + " or hunter2"));
        start("http", "headers: {X-Key: open-sesame}, username: ada, password: hunter2");
        String job = sluice.create("{'from': 'src:', 'to': 'far:'}");

        Job held = sluice.until(job, now -> now.files().failed() == 1 && now.reason() != null);

        String shown = List.of(
                        held, sluice.files(job), sluice.engine().remotes().list())
                .toString();
        assertThat(shown).contains("not with *** or ***").doesNotContain("sesame", "hunter2");
        sluice.application().close();
        for (String name : SampleFiles.in(folder.resolve("sluice-data")).keySet()) {
            assertThat(Files.readString(folder.resolve("sluice-data").resolve(name), StandardCharsets.ISO_8859_1))
                    .doesNotContain("sesame", "hunter2");
        }
    }

    private void start(String type, String more) throws IOException {
        String where = type.equals("s3") ? "endpoint: '%s', bucket: in, access-key: k, secret-key: s" : "url: '%s/in'";
        sluice = RunningEngine.start(folder, """
                remotes:
                  src: {type: file, path: src}
                  far: {type: %s, %s, %s}
                """.formatted(type, where.formatted(receiver.url()), more));
    }
}
