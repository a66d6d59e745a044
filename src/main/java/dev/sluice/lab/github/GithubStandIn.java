package dev.sluice.lab.github;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A server on 127.0.0.1 that answers the two GitHub routes of this example, so that it runs without a network. Every user
 * last worked on {@code USER/project}, which holds the package {@code USER/package}, but for three: {@code plain} has no
 * composer.json, {@code quiet} has no events, and {@code nobody} does not exist.
 */
public record GithubStandIn(HttpServer server) {
    private static final Pattern EVENTS = Pattern.compile("/api/users/([\\w-]+)/events/public");
    private static final Pattern MANIFEST = Pattern.compile("/raw/([\\w-]+)/project/HEAD/composer\\.json");

    /** Starts on a free port. Each answer comes after the latency. */
    public static CompletableFuture<GithubStandIn> start(Vertx vertx, Duration latency) {
        return vertx.createHttpServer()
                .requestHandler(request -> vertx.setTimer(
                        Math.max(1, latency.toMillis()),
                        _ -> send(request.response(), answer(String.valueOf(request.path())))))
                .listen(0, "127.0.0.1")
                .map(GithubStandIn::new)
                .toCompletionStage()
                .toCompletableFuture();
    }

    public String apiUrl() {
        return "http://127.0.0.1:" + server.actualPort() + "/api";
    }

    public String rawUrl() {
        return "http://127.0.0.1:" + server.actualPort() + "/raw";
    }

    /** Stops listening and drops every connection. */
    public CompletableFuture<?> close() {
        return server.close().toCompletionStage().toCompletableFuture();
    }

    /** The JSON at a path, if there is any. */
    static Optional<String> answer(String path) {
        Matcher events = EVENTS.matcher(path);
        if (events.matches()) {
            return switch (events.group(1)) {
                case "nobody" -> Optional.empty();
                case "quiet" -> Optional.of("[]");
                case String user ->
                    Optional.of("[{\"type\": \"PushEvent\", \"repo\": {\"name\": \"" + user + "/project\"}}]");
            };
        }
        Matcher manifest = MANIFEST.matcher(path);
        return manifest.matches() && !manifest.group(1).equals("plain")
                ? Optional.of("{\"name\": \"" + manifest.group(1) + "/package\"}")
                : Optional.empty();
    }

    private static void send(HttpServerResponse response, Optional<String> json) {
        var _ = response.setStatusCode(json.isPresent() ? 200 : 404)
                .putHeader("Content-Type", "application/json")
                .end(json.orElse("{\"message\": \"Not Found\"}"));
    }
}
