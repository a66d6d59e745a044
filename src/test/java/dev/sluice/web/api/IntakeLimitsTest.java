package dev.sluice.web.api;

import static dev.sluice.web.Caller.JOBS;
import static dev.sluice.web.Caller.api;
import static dev.sluice.web.Caller.file;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.app.settings.Settings;
import dev.sluice.engine.Engine;
import dev.sluice.engine.job.Code;
import dev.sluice.testing.TestService;
import dev.sluice.web.Caller.Reply;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.QuarkusTestProfile;
import io.quarkus.test.junit.TestProfile;
import jakarta.inject.Inject;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that are too large or break off. This service is the test's alone, so its spool can be watched. */
@QuarkusTest
@TestProfile(IntakeLimitsTest.Small.class)
class IntakeLimitsTest {
    private static final String MAX_SIZE = "x".repeat(64 << 10);

    @Inject
    Settings settings;

    @Inject
    Engine engine;

    private String job;

    public static class Small implements QuarkusTestProfile {
        @Override
        public Map<String, String> getConfigOverrides() {
            return Map.of(
                    TestService.SETTINGS,
                    TestService.USUAL
                            + "limits: { max-body-size: 64K, max-spool-size: 128K, max-json-size: 1K, max-files-per-request: 2 }");
        }
    }

    @BeforeEach
    void openAJob() {
        job = api().open("local:limits");
    }

    @AfterEach
    void nothingIsLeftInTheSpool() {
        await().ignoreExceptions().untilAsserted(() -> {
            try (Stream<Path> spool = Files.walk(settings.dataDir().resolve("spool"))) {
                assertThat(spool.filter(Files::isRegularFile)).isEmpty();
            }
            assertThat(engine.spoolSize()).isZero();
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PUT JOB/files/a HTTP/1.1\nHost: localhost\nContent-Length: 100\n\nhalf",
                "PUT JOB/files/a HTTP/1.1\nHost: localhost\nTransfer-Encoding: chunked\n\n4\nhalf\n",
                "POST JOB/files HTTP/1.1\nHost: localhost\nContent-Type: multipart/form-data; boundary=b\nContent-Length: 999\n\n--b\nContent-Disposition: form-data; filename=a\n\nwhole\n--b\nContent-Disposition: form-data; filename=b\n\nhalf"
            })
    void aClientThatDropsMidBodyLeavesNothing(String request) throws IOException {
        try (Socket _ = api().connect(request.replace("JOB", job))) {
            await().until(() -> engine.spoolSize() > 0);
        }

        await().until(() -> engine.spoolSize() == 0);
        assertThat(api().finish(job).files().total()).isZero();
    }

    @Test
    void aBrokenChunkIsNotTheEndOfABody() throws IOException {
        try (Socket socket = api().connect(
                        "PUT %s/files/a HTTP/1.1\nHost: localhost\nTransfer-Encoding: chunked\n\n4\nhalf\n"
                                .formatted(job))) {
            await().until(() -> engine.spoolSize() > 0);
            socket.getOutputStream().write("junk\r\n".getBytes(UTF_8));
            await().until(() -> engine.spoolSize() == 0);
        }

        assertThat(api().finish(job).files().total()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "PUT,/files/a,65536,100",
        "PUT,/files/a,65537,413",
        "PUT,/files/..,1,400",
        "POST,/files,1025,413",
        "PATCH,'',9999999999,413"
    })
    void aClientThatAsksFirstSendsNothingInVain(String method, String route, long size, int status) throws IOException {
        try (Socket socket = api().connect(
                        "%s %s HTTP/1.1\nHost: localhost\nExpect: 100-continue\nContent-Length: %d\n\n"
                                .formatted(method, job + route, size))) {
            assertThat(new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine())
                    .startsWith("HTTP/1.1 " + status);
        }
    }

    @Test
    void aBodyPastTheLimitIsRefusedWhetherOrNotItsSizeIsAnnounced() {
        String huge = MAX_SIZE.repeat(200);

        assertThat(api().put(file(job, "a"), huge).problem(Code.BODY_TOO_LARGE)).contains("65536", "max-body-size");
        api().send("PUT", file(job, "a"), chunked(huge)).problem(Code.BODY_TOO_LARGE);
        api().send("PUT", file(job, "a"), chunked(MAX_SIZE + "x")).problem(Code.BODY_TOO_LARGE);
        api().send("PUT", file(job, "a"), chunked(MAX_SIZE)).expect(202);

        assertThat(api().finish(job).files().done()).isEqualTo(1);
    }

    @Test
    void aFullSpoolAcceptsNothingUntilThereIsRoom() {
        api().call("POST", job + "/pause").expect(200);
        api().put(file(job, "a"), MAX_SIZE).expect(202);
        api().put(file(job, "b"), MAX_SIZE).expect(202);

        Reply refused = api().put(file(job, "c"), "x");
        assertThat(refused.problem(Code.SPOOL_FULL)).contains("max-spool-size");
        assertThat(refused.header("Retry-After")).isNotNull();
        api().send("PUT", file(job, "c"), chunked("x")).problem(Code.SPOOL_FULL);
        assertThat(api().call("POST", job + "/resume").job().files().total()).isEqualTo(2);

        await().until(() -> api().put(file(job, "c"), "x").status() == 202);
        assertThat(api().finish(job).files().done()).isEqualTo(3);
    }

    @Test
    void jsonPastTheLimitIsRefusedWhetherOrNotItsSizeIsAnnounced() {
        for (String path : List.of(JOBS, job + "/files")) {
            for (String json : List.of(" ".repeat(1025), " ".repeat(12 << 20))) {
                assertThat(api().json("POST", path, json).problem(Code.JSON_TOO_LARGE))
                        .contains("max-json-size");
                api().send("POST", path, chunked(json)).problem(Code.JSON_TOO_LARGE);
            }
        }
    }

    @Test
    void tooManyFilesInOneRequestAreRefused() {
        String parts = "--b\r\nContent-Disposition: form-data; filename=a\r\n\r\nx\r\n".repeat(3) + "--b--";

        api().with("Content-Type", "multipart/form-data; boundary=b")
                .send("POST", job + "/files", chunked(parts))
                .problem(Code.TOO_MANY_FILES);
        api().json("POST", job + "/files", "[{'from': 'source:a'}, {'from': 'source:b'}, {'from': 'source:c'}]")
                .problem(Code.TOO_MANY_FILES);
    }

    private static BodyPublisher chunked(String text) {
        return BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(text.getBytes(UTF_8)));
    }
}
