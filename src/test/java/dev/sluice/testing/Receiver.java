package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * An HTTP server on loopback that says what a client really did, and misbehaves on demand. Left alone, it stores each
 * PUT and POST, and answers HEAD and GET from what it has. Paths are decoded, and have no leading slash. Safe from any
 * thread; every wait fails after a minute.
 */
public final class Receiver extends Observations implements AutoCloseable {
    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final Context loop = vertx.getOrCreateContext();
    private final int port;
    private final String scheme;

    // Guarded by this.
    private final List<Runnable> held = new ArrayList<>();
    private Function<Request, Answer> script = _ -> Answer.usual();
    private Duration latency = Duration.ZERO;
    private boolean holding;

    /**
     * A request's head.
     *
     * @param target the path and query as they were sent
     * @param number counts all requests, from 1
     * @param attempt counts those with this method and path, from 1
     */
    public record Request(
            String method, String path, String target, Map<String, String> headers, int number, int attempt) {
        /** A header's value, in any letter case, or null. */
        public String header(String name) {
            return headers.get(name);
        }
    }

    /**
     * A complete body that was accepted.
     *
     * @param body empty if it is over 256 KiB
     * @param count how often this path has been stored, this time included
     */
    public record Stored(Request request, String sha256, long size, Buffer body, int count) {
        public String path() {
            return request.path();
        }

        public String contentType() {
            return request.header("Content-Type");
        }

        public String text() {
            return body.toString(UTF_8);
        }
    }

    /** What to do with one request. A PUT or POST is stored if it gets a 2xx, or a reset after its body. */
    public record Answer(Kind kind, int status, Map<String, String> headers, String body, Duration delay) {
        public enum Kind {
            USUAL,
            STATUS,
            EARLY,
            CUT_ANSWER,
            RESET_BEFORE_BODY,
            RESET_AFTER_BODY,
            READ_SLOWLY,
            STOP_READING,
            NEVER_ANSWER
        }

        /** What the receiver does without a script. */
        public static Answer usual() {
            return of(Kind.USUAL, 0);
        }

        /** Reads the body, then answers. */
        public static Answer status(int status) {
            return of(Kind.STATUS, status);
        }

        /** Answers without waiting for the body, and closes the connection. */
        public static Answer early(int status) {
            return of(Kind.EARLY, status);
        }

        /** Promises a longer body than it sends, and closes the connection. */
        public static Answer cut(int status) {
            return of(Kind.CUT_ANSWER, status);
        }

        public static Answer resetBeforeBody() {
            return of(Kind.RESET_BEFORE_BODY, 0);
        }

        public static Answer resetAfterBody() {
            return of(Kind.RESET_AFTER_BODY, 0);
        }

        /** Takes the body at no more than 10 MB a second, and then answers 201. */
        public static Answer readSlowly() {
            return of(Kind.READ_SLOWLY, 201);
        }

        /** Reads no more. The receiver then may not notice that the client has left. */
        public static Answer stopReading() {
            return of(Kind.STOP_READING, 0);
        }

        public static Answer neverAnswer() {
            return of(Kind.NEVER_ANSWER, 0);
        }

        public Answer header(String name, String value) {
            var more = new HashMap<>(headers);
            more.put(name, value);
            return new Answer(kind, status, more, body, delay);
        }

        public Answer body(String text) {
            return new Answer(kind, status, headers, text, delay);
        }

        /** Waits this long before answering, on top of the receiver's latency. */
        public Answer after(Duration time) {
            return new Answer(kind, status, headers, body, time);
        }

        private static Answer of(Kind kind, int status) {
            return new Answer(kind, status, Map.of(), "", Duration.ZERO);
        }
    }

    private Receiver(HttpServerOptions options) {
        options.setHost("127.0.0.1").setHttp2ClearTextEnabled(false).setMaxInitialLineLength(16 << 10);
        scheme = options.isSsl() ? "https" : "http";
        port = join(vertx.createHttpServer(options)
                        .connectionHandler(this::connected)
                        .exceptionHandler(_ -> {})
                        .requestHandler(request -> new Visit(this, request).begin())
                        .listen())
                .actualPort();
    }

    /** Starts on a free port. */
    public static Receiver start() {
        return start(0);
    }

    /** Starts on this port, as a server that comes back does. */
    public static Receiver start(int port) {
        return start(new HttpServerOptions().setPort(port));
    }

    /** Starts with these options, for TLS. They must name a port, or 0. */
    public static Receiver start(HttpServerOptions options) {
        return new Receiver(options);
    }

    public int port() {
        return port;
    }

    /** The root, without a closing slash. */
    public String url() {
        return scheme + "://127.0.0.1:" + port;
    }

    /** Decides each answer when the request's head is in. The script runs on one thread, and must not block. */
    public synchronized Receiver script(Function<Request, Answer> script) {
        this.script = script;
        return this;
    }

    /** Waits this long before each answer. */
    public synchronized Receiver latency(Duration latency) {
        this.latency = latency;
        return this;
    }

    /** Keeps requests open, neither stored nor answered, until they are released. */
    public synchronized Receiver hold() {
        holding = true;
        return this;
    }

    /** Answers what is held, and holds no more. */
    public synchronized void release() {
        holding = false;
        release(held.size());
    }

    /** Answers the oldest held requests, once there are that many, and goes on holding. */
    public synchronized void release(int count) {
        await(count + " held requests", () -> held.size() >= count);
        List<Runnable> oldest = held.subList(0, count);
        oldest.forEach(answer -> loop.runOnContext(_ -> answer.run()));
        oldest.clear();
    }

    @Override
    public void close() {
        join(vertx.close());
    }

    private void connected(HttpConnection connection) {
        countConnection(1);
        connection.exceptionHandler(_ -> {});
        connection.closeHandler(_ -> countConnection(-1));
    }

    private static <T> T join(Future<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }

    synchronized Answer answerTo(Request request) {
        return script.apply(request);
    }

    /** Runs {@code respond} when the latency, the answer's delay and any hold are over. */
    synchronized void whenDue(Answer answer, Runnable respond) {
        long millis = latency.plus(answer.delay()).toMillis();
        if (holding) {
            change(() -> held.add(respond));
        } else if (millis > 0) {
            vertx.setTimer(millis, _ -> respond.run());
        } else {
            respond.run();
        }
    }

    synchronized void leave(Runnable respond) {
        held.remove(respond);
        leave();
    }
}
