package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.engine.job.FileState;
import dev.sluice.engine.job.JobFile;
import dev.sluice.engine.job.JobState;
import dev.sluice.engine.job.Location;
import dev.sluice.remote.EngineProcess;
import dev.sluice.testing.Azurite;
import dev.sluice.testing.Minio;
import dev.sluice.testing.OpenSsh;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.RunningEngine;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.WebDavServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Jobs are cancelled, paused, stopped, killed and retried at random points. Each time the list of files must agree with
 * the destination: every {@code done} is there, and whatever else is there says that it may be.
 */
@Tag("servers")
@Timeout(120)
class TrueAccountTest {
    static final List<String> TYPES = List.of("file", "http", "webdav", "s3", "sftp", "azure");

    private static final long SEED = Long.getLong("seed", 15);
    private static final int FILES = 200;

    @TempDir
    static Path servers;

    private static Receiver receiver;
    private static WebDavServer webdav;
    private static Minio minio;
    private static OpenSsh sshd;
    private static Azurite azurite;

    @TempDir
    Path folder;

    private Map<String, String> source;
    private RunningEngine sluice;

    @BeforeAll
    static void startServers() throws IOException {
        // The receiver keeps some files and then drops the line, and refuses others, for two tries.
        receiver = Receiver.start().latency(Duration.ofMillis(10)).script(request -> {
            int draw = request.attempt() > 2
                    ? -1
                    : new SplittableRandom(SEED + request.path().hashCode()).nextInt(25);
            return draw == 0 ? Answer.resetAfterBody() : draw == 1 ? Answer.status(422) : Answer.usual();
        });
        webdav = WebDavServer.start(servers);
        minio = Minio.start(servers);
        sshd = new OpenSsh("");
        azurite = new Azurite(Files.createDirectory(servers.resolve("azurite")));
    }

    @AfterAll
    static void stopServers() {
        receiver.close();
        webdav.close();
        minio.close();
        sshd.close();
        azurite.close();
    }

    @BeforeEach
    void makeFiles() throws IOException {
        source = SampleFiles.make(folder.resolve("src"), FILES);
    }

    @AfterEach
    void stop() {
        if (sluice != null) {
            sluice.close();
        }
    }

    @ParameterizedTest
    @FieldSource("TYPES")
    void afterACancel(String type) throws Exception {
        var random = new Random(SEED + type.hashCode());
        sluice = RunningEngine.start(folder, settings(""));
        for (int round = 0; round < 2; round++) {
            String job = create(type, "cancel" + round);
            awaitSomeMore(job, random);

            assertThat(sluice.jobs().cancel(job).state().finished()).isTrue();

            compare(job);
        }
    }

    @ParameterizedTest
    @FieldSource("TYPES")
    void afterAPauseAStopAndRetries(String type) throws Exception {
        var random = new Random(SEED + type.hashCode());
        sluice = RunningEngine.start(folder, settings(""));
        String job = create(type, "pause");
        awaitSomeMore(job, random);
        sluice.jobs().pause(job);
        sluice.until(job, it -> it.files().active() == 0 && it.doneAdding());
        await().pollDelay(Duration.ZERO).untilAsserted(() -> compare(job));

        sluice.jobs().resume(job);
        awaitSomeMore(job, random);
        sluice.application().close(Duration.ZERO);
        sluice.close();
        sluice = RunningEngine.open(folder, settings(""));
        compare(job);

        // A file that has yet to go, if there is one, fails for want of its source.
        String queued = sluice.jobs().files(job, FileState.QUEUED, 1, null).items().stream()
                .map(JobFile::key)
                .findFirst()
                .orElse(Collections.min(source.keySet()));
        Path lost = folder.resolve("src").resolve(queued);
        Files.move(lost, folder.resolve("aside"));
        sluice.engine().start();
        sluice.finish(job);
        compare(job);
        Files.move(folder.resolve("aside"), lost);
        retryUntilAllIsThere(job);
    }

    @Test
    void afterAKill() throws Exception {
        List<String> jobs;
        try (var idle = RunningEngine.open(folder, settings(""))) {
            jobs = TYPES.stream()
                    .map(type -> idle.create(request(type, "kill")))
                    .toList();
        }
        int point = 20 + new Random(SEED).nextInt(40);
        // At one pace, so that the kill finds every job under way.
        try (var killed = new EngineProcess(folder, settings("max-requests-per-second: 60,"), "")) {
            killed.await(() -> SampleFiles.received(receiver, "kill/").size() >= point);
        }

        sluice = RunningEngine.open(folder, settings(""));
        jobs.forEach(sluice.jobs()::pause);
        sluice.engine().start();
        for (String job : jobs) {
            assertThat(sluice.files(job).values()).anyMatch(TrueAccountTest::mayHaveArrived);
            compare(job);
        }
        jobs.forEach(sluice.jobs()::resume);
        for (String job : jobs) {
            retryUntilAllIsThere(job);
        }
    }

    private void retryUntilAllIsThere(String job) throws Exception {
        for (int retries = 0; sluice.finish(job).state() == JobState.FAILED && retries < 3; retries++) {
            sluice.jobs().retry(job);
        }
        assertThat(sluice.files(job).values())
                .hasSize(FILES)
                .allMatch(file -> file.state() == FileState.DONE && file.reason() == null);
        compare(job);
    }

    private void compare(String job) {
        Location to = sluice.jobs().get(job).to();
        Map<String, JobFile> listed = sluice.files(job);
        Map<String, String> there = destination(to);
        for (JobFile file : listed.values()) {
            if (file.state() == FileState.DONE) {
                assertThat(there.get(file.key()))
                        .as("%s at %s, seed %d", file, to, SEED)
                        .isEqualTo(file.sha256())
                        .isEqualTo(source.get(file.key()));
            } else if (there.containsKey(file.key())) {
                assertThat(file).as("at %s, seed %d", to, SEED).matches(TrueAccountTest::mayHaveArrived);
            }
        }
        assertThat(listed.keySet()).containsAll(there.keySet());
    }

    private static boolean mayHaveArrived(JobFile file) {
        return String.valueOf(file.reason()).contains("may have arrived");
    }

    /** The digests by key. A server may still be clearing away a cut request while its folder is read. */
    private Map<String, String> destination(Location to) {
        Callable<Map<String, String>> read = switch (to.remote()) {
            case "file" ->
                () -> SampleFiles.in(
                        Files.createDirectories(folder.resolve("out").resolve(to.path())));
            case "http" -> () -> SampleFiles.received(receiver, to.prefix());
            case "webdav" ->
                () -> SampleFiles.in(Files.createDirectories(webdav.root().resolve(to.path())));
            case "sftp" ->
                () -> {
                    Path written = sshd.root().resolve(to.path());
                    return Files.exists(written) ? SampleFiles.in(written) : Map.of();
                };
            case "azure" ->
                () -> {
                    Path copy = Files.createTempDirectory(folder, "blobs");
                    azurite.rclone("copy", "--transfers=16", azurite.at(to.path()), copy.toString());
                    return SampleFiles.in(copy);
                };
            default -> () -> minio.digests(to.path());
        };
        var digests = new TreeMap<>(
                await().pollDelay(Duration.ZERO).ignoreExceptions().until(read, _ -> true));
        digests.keySet().removeIf(key -> key.endsWith(".part"));
        return digests;
    }

    private void awaitSomeMore(String job, Random random) {
        long point = sluice.jobs().get(job).files().done() + 1 + random.nextInt(FILES / 5);
        sluice.until(job, it -> it.files().done() >= point || it.state().finished());
    }

    private String create(String type, String path) {
        return sluice.create(request(type, path));
    }

    private static String request(String type, String path) {
        return "{'from': 'src:', 'to': '%s:%s'}".formatted(type, path);
    }

    private static String settings(String pace) {
        return """
                remotes:
                  src: {type: file, path: src}
                  file: {LIMITS type: file, path: out, writable: true}
                  http: {LIMITS type: http, url: "%s"}
                  webdav: {LIMITS type: webdav, url: "%s", username: %s, password: %s}
                  s3: {LIMITS type: s3, bucket: %s, endpoint: "%s", access-key: %s, secret-key: %s}
                  sftp: {LIMITS %s}
                  azure: {LIMITS %s}
                """.formatted(
                        receiver.url(),
                        webdav.url(),
                        WebDavServer.USERNAME,
                        WebDavServer.PASSWORD,
                        Minio.BUCKET,
                        minio.endpoint(),
                        Minio.ACCESS_KEY,
                        Minio.SECRET_KEY,
                        sshd.settings(sshd.port()),
                        azurite.settings())
                .replace("LIMITS", pace + " max-parallel: 8, max-attempts: 1,");
    }
}
