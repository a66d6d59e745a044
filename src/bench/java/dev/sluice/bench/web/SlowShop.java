package dev.sluice.bench.web;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An upstream on loopback. The first segment of a path is the milliseconds that its answer takes. */
final class SlowShop {
    final AtomicInteger requests = new AtomicInteger();

    /** The most requests open at once. One that is answered without delay is never open beside another. */
    final AtomicInteger peak = new AtomicInteger();

    final String url;
    private final Vertx vertx;
    private int open;

    SlowShop(Vertx vertx) {
        this.vertx = vertx;
        url = "http://127.0.0.1:"
                + vertx.createHttpServer()
                        .requestHandler(this::take)
                        .listen(0, "127.0.0.1")
                        .toCompletionStage()
                        .toCompletableFuture()
                        .join()
                        .actualPort();
    }

    private void take(HttpServerRequest request) {
        requests.incrementAndGet();
        peak.accumulateAndGet(++open, Math::max);
        int millis = Integer.parseInt(request.path().split("/", -1)[1]);
        if (millis == 0) {
            answer(request);
        } else {
            vertx.setTimer(millis, _ -> answer(request));
        }
    }

    private void answer(HttpServerRequest request) {
        open--;
        String ids = request.getParam("ids");
        String json = ids == null
                ? thing(request.path().substring(request.path().lastIndexOf('/') + 1))
                : Stream.of(ids.split(",")).map(SlowShop::thing).collect(Collectors.joining(",", "[", "]"));
        var _ = request.response().end(json);
    }

    private static String thing(String id) {
        return "{\"id\": " + id + ", \"name\": \"thing " + id + "\"}";
    }
}
