package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.job.FileState;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobFile;
import dev.sluice.engine.job.JobJson;
import dev.sluice.engine.job.JobState;
import dev.sluice.remote.Bench;
import dev.sluice.testing.Minio;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import dev.sluice.testing.WebDavServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hard names and an empty file, through the packaged service under the C locale, to real servers and a folder. */
@Tag("servers")
class NamesIT {
    /** Too long for a disk, and so for all three, though not for a key. */
    private static final String UNSTORABLE = "x".repeat(300);

    @TempDir
    static Path folder;

    private static Minio minio;
    private static WebDavServer webDav;
    private static SluiceProcess service;
    private static Map<String, String> files;

    @BeforeAll
    static void start() throws IOException {
        for (String name : Bench.HARD_NAMES) {
            SampleFiles.write(folder.resolve("source"), name, name.repeat(1000));
        }
        SampleFiles.write(folder.resolve("source"), "empty", "");
        files = SampleFiles.in(folder.resolve("source"));
        minio = Minio.start(folder);
        webDav = WebDavServer.start(folder);
        String settings = """
                remotes:
                  source: { type: file, path: source }
                  file: { type: file, path: out, writable: true, max-attempts: 2 }
                  webdav: { type: webdav, url: "%s", username: %s, password: %s, max-attempts: 2 }
                  s3: { type: s3, endpoint: "%s", bucket: %s, access-key: %s, secret-key: %s, max-attempts: 2 }
                """.formatted(
                        webDav.url(),
                        WebDavServer.USERNAME,
                        WebDavServer.PASSWORD,
                        minio.endpoint(),
                        Minio.BUCKET,
                        Minio.ACCESS_KEY,
                        Minio.SECRET_KEY);
        service = SluiceProcess.serve(folder, settings, Map.of("LC_ALL", "C"));
    }

    @AfterAll
    static void stop() {
        service.close();
        webDav.close();
        minio.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3", "webdav", "file"})
    void fromAScan(String remote) throws IOException {
        Job job = service.finish(service.create("{'from': 'source:', 'to': '%s:scanned'}".formatted(remote)));

        assertThat(job.state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(arrived(remote, "scanned"))
                .hasSize(Bench.HARD_NAMES.size() + 1)
                .isEqualTo(files);
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3", "webdav", "file"})
    void fromRequestBodies(String remote) throws IOException {
        String id = service.create("{'to': '%s:bodies'}".formatted(remote));
        for (String key : files.keySet()) {
            service.put(id, key, Files.readAllBytes(folder.resolve("source").resolve(key)))
                    .job();
        }
        service.put(id, UNSTORABLE, new byte[1]).job();
        service.call("POST", "/jobs/" + id + "/done-adding");

        assertThat(service.finish(id).files().failed()).isEqualTo(1);
        assertThat(arrived(remote, "bodies")).isEqualTo(files);
        JobFile unstorable = JobJson.read(
                service.call("GET", "/jobs/" + id + "/files/" + UNSTORABLE).body(), JobFile.class);
        assertThat(unstorable.state()).isEqualTo(FileState.FAILED);
        assertThat(unstorable.reason()).isNotBlank();
    }

    @Test
    void uploadReportsAWrongKeyAndAMissingBucketWithoutWaitingForAnOutageToEnd() throws IOException {
        var wrongKey = new HashMap<>(minio.env());
        wrongKey.put("AWS_SECRET_ACCESS_KEY", "not-the-secret");
        Path source = folder.resolve("source");

        assertThat(Invocation.with(folder, wrongKey, "", "upload", source, "s3://" + Minio.BUCKET)
                        .exited(2)
                        .err())
                .contains("SignatureDoesNotMatch")
                .doesNotContain("not-the-secret");
        assertThat(Invocation.with(folder, minio.env(), "", "upload", source, "s3://absent")
                        .exited(2)
                        .err())
                .contains("NoSuchBucket");
    }

    private static Map<String, String> arrived(String remote, String path) throws IOException {
        return switch (remote) {
            case "s3" -> minio.digests(path);
            case "webdav" -> webDav.digests(path);
            default -> SampleFiles.in(folder.resolve("out").resolve(path));
        };
    }
}
