package dev.sluice.cli.command;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** The demo's destinations, on one loopback port. All discard what they get, and each has faults of its own. */
final class DemoServer {
    /** A file with this in its name is refused the first time, so that there is a job to retry. */
    static final String LOCKED = "locked";

    private static final int LATENCY_MILLIS = 400;
    private static final int ONE_FAILS_IN = 15;
    private static final int CROWDED_CAPACITY = 4;

    private final Vertx vertx;

    // Touched on the server's event loop alone.
    private final Set<String> refused = new HashSet<>();
    private int openOnCrowded;

    private DemoServer(Vertx vertx) {
        this.vertx = vertx;
    }

    /** Starts it, and gives its URL. Below that are {@code /partner}, {@code /crowded} and {@code /quick}. */
    static String start(Vertx vertx) {
        return "http://127.0.0.1:"
                + vertx.createHttpServer()
                        .requestHandler(new DemoServer(vertx)::receive)
                        .listen(0, "127.0.0.1")
                        .toCompletionStage()
                        .toCompletableFuture()
                        .join()
                        .actualPort();
    }

    private void receive(HttpServerRequest request) {
        String path = request.uri();
        request.exceptionHandler(_ -> {}).endHandler(_ -> {
            if (path.startsWith("/partner/")) {
                vertx.setTimer(LATENCY_MILLIS, _ -> answer(request, partnerStatus(path)));
            } else if (!path.startsWith("/crowded/")) {
                answer(request, 200);
            } else if (openOnCrowded == CROWDED_CAPACITY) {
                answer(request, 429);
            } else {
                openOnCrowded++;
                vertx.setTimer(LATENCY_MILLIS, _ -> {
                    openOnCrowded--;
                    answer(request, 201);
                });
            }
        });
    }

    private int partnerStatus(String path) {
        if (path.contains(LOCKED) && refused.add(path)) {
            return 403;
        }
        return ThreadLocalRandom.current().nextInt(ONE_FAILS_IN) == 0 ? 500 : 201;
    }

    private static void answer(HttpServerRequest request, int status) {
        var _ = request.response().setStatusCode(status).end();
    }
}
