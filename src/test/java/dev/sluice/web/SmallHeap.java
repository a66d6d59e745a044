package dev.sluice.web;

import static dev.sluice.web.Caller.REMOTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The packaged service with a heap of 256 MB and a writable remote {@code local}, and ways to load it. */
final class SmallHeap implements AutoCloseable {
    /** Keeps the text of a problem, and drops any other. */
    private static final BodyHandler<String> PROBLEMS = answer -> answer.statusCode() < 300
            ? BodySubscribers.replacing("")
            : BodySubscribers.ofString(StandardCharsets.UTF_8);

    final SluiceProcess process;
    final Caller caller;

    /** The remotes are lines of YAML. */
    SmallHeap(Path folder, String settings, String remotes) throws IOException {
        Files.createDirectories(folder.resolve("local"));
        process = SluiceProcess.serve(
                folder,
                settings + "\nremotes:\n  local: { type: file, path: local, writable: true }\n" + remotes.indent(2),
                Map.of("SLUICE_JAVA_OPTS", "-Xmx256m"));
        caller = Caller.of(process.url());
    }

    static CompletableFuture<HttpResponse<String>> start(Caller from, String method, String path, BodyPublisher body) {
        return from.start(method, path, body, PROBLEMS);
    }

    /** Starts requests together, and a small PUT beside them. Each gets the status or is put off, and one gets it. */
    void atOnce(int count, int status, IntFunction<CompletableFuture<HttpResponse<String>>> request) {
        List<CompletableFuture<HttpResponse<String>>> running =
                IntStream.range(0, count).mapToObj(request).toList();
        var all = CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new));
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(200))
                .until(() -> {
                    assertServesAPut();
                    return all.isDone();
                });

        assertThat(running.stream().map(CompletableFuture::join)).allSatisfy(answer -> {
            assertThat(answer.statusCode()).as(answer.body()).isIn(status, 429, 503);
            assertThat(answer.headers().firstValue("Retry-After").isPresent()).isEqualTo(answer.statusCode() != status);
        });
        assertThat(running).anyMatch(answer -> answer.join().statusCode() == status);
    }

    void assertServesAPut() {
        assertThat(process.log()).doesNotContain("OutOfMemoryError");
        caller.put(REMOTES + "/local/files/beside", "small").expect(202);
    }

    /** The bytes that requests hold, the one that asks included. */
    long reserved() {
        return caller.get("/q/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith("sluice_request_memory_bytes "))
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.indexOf(' '))))
                .findFirst()
                .orElseThrow();
    }

    void assertAllIsGivenBack() {
        await().atMost(Duration.ofSeconds(30)).pollDelay(Duration.ZERO).until(this::reserved, bytes -> bytes < 20_000);
        assertThat(process.log()).doesNotContain("OutOfMemoryError", "ERROR");
    }

    @Override
    public void close() {
        process.close();
    }
}
