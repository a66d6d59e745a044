package dev.sluice.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobJson;
import io.restassured.RestAssured;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** Calls the service with paths and bodies exactly as they are written, which rest-assured would repair. */
public record Caller(int port, List<String> headers) {
    public static final String JOBS = "/api/v1/jobs";
    public static final String REMOTES = "/api/v1/remotes";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Duration TIMEOUT = Duration.ofSeconds(100);

    public record Reply(int status, HttpHeaders headers, String body) {
        public String header(String name) {
            return headers.firstValue(name).orElse(null);
        }

        public Reply expect(int expected) {
            assertThat(status).as(body).isEqualTo(expected);
            return this;
        }

        public <T> T as(Class<T> type) {
            assertThat(status).as(body).isBetween(200, 299);
            return JobJson.read(body, type);
        }

        public Job job() {
            return as(Job.class);
        }

        public JsonNode json() {
            return as(JsonNode.class);
        }

        /** Checks that this is a problem with the code, and gives its detail. */
        public String problem(Code code) {
            expect(code.status());
            assertThat(header("Content-Type")).startsWith(Problem.MEDIA_TYPE);
            Problem problem = JobJson.read(body, Problem.class);
            assertThat(problem.code()).as(body).isEqualTo(code.word());
            assertThat(problem.detail()).doesNotContain("Exception", "java.", "dev.sluice", "jackson");
            return problem.detail();
        }
    }

    /** A caller of the running {@code @QuarkusTest} service. */
    public static Caller api() {
        return new Caller(RestAssured.port, List.of());
    }

    public static Caller of(String url) {
        return new Caller(URI.create(url).getPort(), List.of());
    }

    /** The path of a job's file. */
    public static String file(String job, String key) {
        return job + "/files/" + SdkHttpUtils.urlEncodeIgnoreSlashes(key);
    }

    public Caller with(String name, String value) {
        var more = new ArrayList<>(headers);
        more.addAll(List.of(name, value));
        return new Caller(port, more);
    }

    public Reply get(String path) {
        return call("GET", path);
    }

    public Reply call(String method, String path) {
        return send(method, path, BodyPublishers.noBody());
    }

    public Reply put(String path, String body) {
        return send("PUT", path, BodyPublishers.ofString(body));
    }

    /** Sends JSON, in which single quotes stand for double ones. */
    public Reply json(String method, String path, String json) {
        return with("Content-Type", "application/json")
                .send(method, path, BodyPublishers.ofString(json.replace('\'', '"')));
    }

    /** Makes a job that takes files, and gives its path. */
    public String open(String to) {
        return json("POST", JOBS, "{'to': '" + to + "'}").expect(201).header("Location");
    }

    /** Closes a job and waits for its end. */
    public Job finish(String job) {
        call("POST", job + "/done-adding").expect(200);
        return get(job + "?wait=90s").job();
    }

    public Reply send(String method, String path, BodyPublisher body) {
        HttpResponse<String> response =
                start(method, path, body, BodyHandlers.ofString()).join();
        return new Reply(response.statusCode(), response.headers(), response.body());
    }

    public <T> CompletableFuture<HttpResponse<T>> start(
            String method, String path, BodyPublisher body, BodyHandler<T> reader) {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .method(method, body)
                .timeout(TIMEOUT);
        if (!headers.isEmpty()) {
            request.headers(headers.toArray(String[]::new));
        }
        return HTTP.sendAsync(request.build(), reader);
    }

    /** Opens a connection and writes this text, with CRLF for each line break. For what no client library would send. */
    public Socket connect(String text) throws IOException {
        var socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout((int) TIMEOUT.toMillis());
        socket.getOutputStream().write(text.replace("\n", "\r\n").getBytes(ISO_8859_1));
        return socket;
    }

    /** The whole answer to a request without a body. */
    public String raw(String requestLine, String host) throws IOException {
        try (Socket socket = connect("%s HTTP/1.1\nHost: %s\nConnection: close\n\n".formatted(requestLine, host))) {
            return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
        }
    }
}
