package dev.sluice.bench.upload;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.util.BitSet;
import java.util.Random;

/**
 * A destination on loopback that takes plain and S3 PUTs, discards their bodies, and remembers which files came whole. It
 * is as cheap as it can be made, because it shares the cores with what it measures.
 */
final class Target implements AutoCloseable {
    // Not the native transport: that is io_uring here, which stops answering after some thousands of connections.
    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final int port;

    // Guarded by this.
    private Conduct conduct = Conduct.PROMPT;
    private Random faults = new Random(0);
    private final BitSet whole = new BitSet();
    private long expectedSize;
    private long firstNanos;
    private long lastNanos;
    private long openNanos;
    private int open;
    private int peak;
    private int refusals;

    /**
     * How the target behaves.
     *
     * @param capacity it answers 503 while this many requests are open
     * @param faultRate the share of requests that get 500, 503 or a reset
     */
    record Conduct(int latencyMillis, int capacity, double faultRate) {
        static final Conduct PROMPT = slow(0);

        static Conduct slow(int latencyMillis) {
            return new Conduct(latencyMillis, Integer.MAX_VALUE, 0);
        }
    }

    /** What the target has seen since it was reset. */
    record Seen(int files, long firstNanos, int peak, double meanOpen, int refusals) {}

    Target() {
        var options = new HttpServerOptions()
                .setHandle100ContinueAutomatically(true)
                .setHttp2ClearTextEnabled(false)
                .setMaxChunkSize(1 << 20);
        port = vertx.createHttpServer(options)
                .exceptionHandler(_ -> {})
                .requestHandler(this::take)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    String url() {
        return "http://127.0.0.1:" + port;
    }

    synchronized void reset(Conduct conduct, long fileSize) {
        this.conduct = conduct;
        expectedSize = fileSize;
        faults = new Random(0);
        whole.clear();
        firstNanos = 0;
        openNanos = 0;
        peak = 0;
        refusals = 0;
    }

    synchronized Seen seen() {
        return new Seen(whole.cardinality(), firstNanos, peak, (double) openNanos / (lastNanos - firstNanos), refusals);
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }

    private synchronized void take(HttpServerRequest request) {
        request.exceptionHandler(_ -> {});
        if (!request.method().equals(HttpMethod.PUT)) {
            var _ = request.response().setStatusCode(404).end();
            return;
        }
        if (open >= conduct.capacity) {
            refusals++;
            request.endHandler(_ -> refuse(request, 503, "SlowDown"));
            return;
        }
        count(+1);
        int latency = conduct.latencyMillis;
        request.end().onComplete(read -> {
            if (latency == 0 || read.failed()) {
                answer(request, read.succeeded());
            } else {
                vertx.setTimer(latency, _ -> answer(request, true));
            }
        });
    }

    private synchronized void answer(HttpServerRequest request, boolean read) {
        count(-1);
        if (!read) {
            return;
        }
        if (faults.nextDouble() < conduct.faultRate) {
            switch (faults.nextInt(3)) {
                case 0 -> refuse(request, 500, "InternalError");
                case 1 -> refuse(request, 503, "ServiceUnavailable");
                default -> request.connection().close();
            }
            return;
        }
        if (request.bytesRead() == expectedSize) {
            whole.set(Data.number(request.path()));
        }
        var _ = request.response().end();
    }

    private static void refuse(HttpServerRequest request, int status, String code) {
        var _ = request.response().setStatusCode(status).end("<Error><Code>" + code + "</Code></Error>");
    }

    private void count(int change) {
        long now = System.nanoTime();
        if (firstNanos == 0) {
            firstNanos = now;
        } else {
            openNanos += open * (now - lastNanos);
        }
        lastNanos = now;
        open += change;
        peak = Math.max(peak, open);
    }
}
