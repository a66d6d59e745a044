package dev.sluice.bench.web;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Clients of a service, each of which asks again as soon as it has its answer. */
final class Visitors {
    private static final int MAX_CLIENTS = 200;

    private final Vertx vertx;
    private final HttpClient client;
    private final String service;

    /** How a service did under one load. */
    record Times(double medianMillis, double slowestPercentMillis, double perSecond) {}

    Visitors(Vertx vertx, String service) {
        this.vertx = vertx;
        this.service = service;
        client = vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(MAX_CLIENTS));
    }

    Times load(String path, int clients, int requests) {
        var millis = new double[requests];
        var next = new AtomicInteger();
        Runnable visitor = () -> {
            for (int i = next.getAndIncrement(); i < requests; i = next.getAndIncrement()) {
                long asked = System.nanoTime();
                get(path);
                millis[i] = (System.nanoTime() - asked) / 1e6;
            }
        };
        long start = System.nanoTime();
        CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(visitor, Thread::startVirtualThread))
                        .limit(clients)
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        double seconds = (System.nanoTime() - start) / 1e9;
        Arrays.sort(millis);
        return new Times(millis[requests / 2], millis[requests * 99 / 100], requests / seconds);
    }

    /** An answer that is not whole would be quick for the wrong reason, so it ends the benchmark. */
    private void get(String path) {
        var body = new CompletableFuture<Object>();
        vertx.runOnContext(_ -> client.request(new RequestOptions().setAbsoluteURI(service + path))
                .compose(HttpClientRequest::send)
                .compose(answer -> answer.statusCode() == 200 && answer.getHeader("Sluice-Partial") == null
                        ? answer.body()
                        : Future.failedFuture(path + " is not whole: " + answer.statusCode()))
                .onSuccess(body::complete)
                .onFailure(body::completeExceptionally));
        body.join();
    }
}
