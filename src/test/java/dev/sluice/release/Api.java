package dev.sluice.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.function.Predicate;

/** A client that shares no class with the service, so that it fits every release. Any answer but a 2xx fails the test. */
record Api(String url) {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    JsonNode openApi() {
        return send(HttpRequest.newBuilder(URI.create(url + "/q/openapi?format=json")));
    }

    /** Calls a route below {@code /api/v1}. The headers are names and values in turn. */
    JsonNode call(String method, String route, String body, String... headers) {
        var request = HttpRequest.newBuilder(URI.create(url + "/api/v1" + route))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        return send(headers.length == 0 ? request : request.headers(headers));
    }

    JsonNode get(String route) {
        return call("GET", route, "");
    }

    /** Makes a job from JSON in which single quotes stand for double ones, and gives its id. */
    String create(String json, String... headers) {
        return call("POST", "/jobs", json.replace('\'', '"'), headers).get("id").asText();
    }

    /** Takes an action such as {@code retry}. */
    void steer(String job, String action) {
        call("POST", "/jobs/" + job + "/" + action, "");
    }

    JsonNode awaitJob(String id, Predicate<JsonNode> condition) {
        return await().atMost(TIMEOUT)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .until(() -> get("/jobs/" + id), condition);
    }

    /** Waits for a job to finish, which it must do in this state. */
    JsonNode finish(String id, String state) {
        JsonNode job = awaitJob(id, it -> it.hasNonNull("finishedAt"));
        assertThat(job.get("state").asText()).as("%s", job).isEqualTo(state);
        return job;
    }

    private static JsonNode send(HttpRequest.Builder request) {
        HttpResponse<String> response = HTTP.sendAsync(
                        request.timeout(TIMEOUT).build(), HttpResponse.BodyHandlers.ofString())
                .join();
        assertThat(response.statusCode())
                .as("%s: %s", response.request(), response.body())
                .isBetween(200, 299);
        try {
            return JSON.readTree(response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
