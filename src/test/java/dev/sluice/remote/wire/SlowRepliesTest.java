package dev.sluice.remote.wire;

import static dev.sluice.remote.Bench.delivered;
import static dev.sluice.remote.Bench.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.Bench;
import dev.sluice.remote.Failure;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.http.HttpSettings;
import dev.sluice.remote.s3.S3Settings;
import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.Secret;
import dev.sluice.testing.OnFiber;
import dev.sluice.testing.RawServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Interim answers, and answers that trickle. The limit is 1, so a slot that is kept hangs the test. */
@ExtendWith(OnFiber.class)
class SlowRepliesTest {
    private static final RemoteLimits ONE = RemoteLimits.DEFAULT.withMaxParallel(1);
    private static final Duration STALL_TIMEOUT = Duration.ofMillis(400);
    private static final String CREATED = "HTTP/1.1 201 Created\nContent-Length: 0\n\n";
    private static final String PROCESSING = "HTTP/1.1 102 Processing\n\n";
    private static final int FOR_EVER = Integer.MAX_VALUE;

    /** So many pieces take three stall timeouts. */
    private static final int FOR_LONG = 60;

    @TempDir
    Path folder;

    private RawServer server;
    private Bench bench;

    @AfterEach
    void stop() throws IOException {
        bench.close();
        server.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 102, 103, 199})
    void interimAnswersArePassedOverAndTheConnectionIsKept(int status) throws Exception {
        serve(
                Endpoint.DEFAULT_STALL_TIMEOUT,
                (request, out) -> out.send(("HTTP/1.1 " + status + " Soon\nX-Hint: a\n\n").repeat(2)
                        + (request.startsWith("HEAD") ? "HTTP/1.1 200 OK\nContent-Length: 9\n\n" : CREATED)));
        Path file = bench.file(200_000);

        assertThat(bench.put("a", file)).isEqualTo(delivered(file));
        assertThat(bench.stat().exists("a", bench.lane)).isEqualTo(new Result.Ok<>(true));
        assertThat(bench.put("b", file)).isEqualTo(delivered(file));
        assertThat(server.requests()).hasSize(3);
        assertThat(server.connections()).isOne();
    }

    @Test
    void interimAnswersKeepARequestFromStalling() throws Exception {
        serve(STALL_TIMEOUT, (_, out) -> {
            out.trickle(PROCESSING, FOR_LONG);
            out.send(CREATED);
        });

        assertThat(bench.put("a")).isInstanceOf(Result.Ok.class);
    }

    @Test
    void interimAnswersWithoutEndAreCut() throws Exception {
        serve(Duration.ofMillis(60), (_, out) -> out.trickle(PROCESSING, FOR_EVER));

        assertThat(reasonOf(bench.put("a"), Failure.Retryable.class)).contains("no progress");
        assertThat(bench.status().active()).isZero();
    }

    @Test
    void anAnswerThatTricklesIsCutAndItsStatusDecides() throws Exception {
        serve(STALL_TIMEOUT, (request, out) -> {
            out.send("HTTP/1.1 " + request.substring(5, 8) + " So\nContent-Length: 1000000\n\n");
            out.trickle(".", FOR_EVER);
        });

        assertThat(bench.put("200")).isInstanceOf(Result.Ok.class);
        assertThat(reasonOf(bench.put("413"), Failure.Permanent.class)).contains("413");
        assertThat(bench.status().active()).isZero();
    }

    @Test
    void aGetIsLeftToItsCallersDeadline() throws Exception {
        serve(STALL_TIMEOUT, (_, out) -> {
            out.send("HTTP/1.1 200 OK\nContent-Length: " + FOR_LONG + "\n\n");
            out.trickle(".", FOR_LONG);
        });

        assertThat(((Capability.Query) bench.remote)
                        .get(new Capability.Query.Get("a", 1000), bench.lane)
                        .orThrow()
                        .body())
                .hasSize(FOR_LONG);
    }

    @Test
    void s3MaySendBlanksForLongWhileItCompletesAnUpload() throws Exception {
        server = new RawServer((request, out) -> {
            boolean completes = request.startsWith("POST") && request.contains("uploadId=");
            int blanks = completes ? FOR_LONG : 0;
            String result = completes ? "<CompleteMultipartUploadResult/>" : "<R><UploadId>1</UploadId></R>";
            out.send("HTTP/1.1 200 OK\nETag: e\nContent-Length: " + (blanks + result.length()) + "\n\n");
            out.trickle(" ", blanks);
            out.send(result);
        });
        bench = new Bench(
                new S3Settings(
                        "s3",
                        Endpoint.of(server.url() + "/bucket").withStallTimeout(STALL_TIMEOUT),
                        S3Settings.DEFAULT_REGION,
                        Optional.of(new S3Settings.Keys(new Secret("a"), new Secret("b"), Optional.empty())),
                        new S3Settings.Parts(1000, 1000),
                        Optional.empty(),
                        ONE),
                folder);
        Path file = bench.file(1500);

        assertThat(bench.put("a", file)).isEqualTo(delivered(file));
        assertThat(server.requests()).hasSize(4);
    }

    private void serve(Duration stallTimeout, RawServer.Script script) throws IOException {
        server = new RawServer(script);
        bench = new Bench(HttpSettings.of("p", Endpoint.of(server.url()).withStallTimeout(stallTimeout), ONE), folder);
    }
}
