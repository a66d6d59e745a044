package dev.sluice.web.api;

import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.view.JobListener;
import dev.sluice.web.memory.RequestMemory;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.statement.Update;

/**
 * One caller's server-sent events. Each is the whole job, so a caller that has yet to take one is simply not sent the
 * next, and no more than one ever waits in memory beside the last.
 */
final class EventStream implements JobListener {
    private static final Duration MAX_UNREAD = Duration.ofSeconds(60);

    private final RoutingContext context;
    private final HttpServerResponse response;
    private final Context loop;
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();

    // The loop's own.
    private Future<Void> written = Future.succeededFuture();
    private long writtenAt;

    /** Call it on the request's event loop. */
    EventStream(RoutingContext context) {
        this.context = context;
        response = context.response();
        loop = context.vertx().getOrCreateContext();
        context.addEndHandler(_ -> over.complete(true));
    }

    /** Runs an action once the stream has ended or its caller has left, which may have happened already. */
    void whenOver(Runnable action) {
        var _ = over.thenRun(action);
    }

    @Override
    public void updated(Update update) {
        String json = update.json();
        boolean last = update.job().state().finished();
        loop.runOnContext(_ -> send(json, last));
    }

    /** A stream that the store's absence cuts simply ends: a client that connects again is told why. */
    @Override
    public void failed(RuntimeException failure) {
        loop.runOnContext(_ -> {
            if (over.isDone()) {
                return;
            }
            if (response.headWritten() && failure instanceof Rejection) {
                var _ = response.end();
            } else {
                context.fail(failure);
            }
        });
    }

    private void send(String json, boolean last) {
        if (over.isDone()) {
            return;
        }
        if (!response.headWritten()) {
            response.setChunked(true).putHeader(HttpHeaders.CONTENT_TYPE, MediaType.SERVER_SENT_EVENTS);
        }
        if (last || context.request().method().equals(HttpMethod.HEAD)) {
            var _ = response.end(event(json));
        } else if (written.isComplete()) {
            written = response.write(event(json));
            writtenAt = System.nanoTime();
        } else if (System.nanoTime() - writtenAt > MAX_UNREAD.toNanos()) {
            RequestMemory.of(context).cutOff();
        }
    }

    private static String event(String json) {
        return "data:" + json + "\n\n";
    }
}
