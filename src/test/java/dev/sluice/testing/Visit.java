package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.remote.Digests;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.Receiver.Request;
import dev.sluice.testing.Receiver.Stored;
import io.netty.channel.ChannelOption;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.ConnectionBase;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.util.TreeMap;

/** One request to a {@link Receiver}, on its event loop. It stops counting as open just before the client can know. */
final class Visit {
    private static final int MAX_KEPT_BODY = 256 << 10;
    private static final int BYTES_PER_PAUSE = 100_000;

    private final Receiver receiver;
    private final HttpServerRequest http;
    private final MessageDigest digest = Digests.sha256();
    private final Buffer body = Buffer.buffer();
    private final Runnable respond = this::respond;
    private Request request;
    private Answer answer;
    private long size;
    private boolean over;

    Visit(Receiver receiver, HttpServerRequest http) {
        this.receiver = receiver;
        this.http = http;
    }

    void begin() {
        var headers = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        http.headers().forEach(header -> headers.put(header.getKey(), header.getValue()));
        String path = URLDecoder.decode(http.path().substring(1).replace("+", "%2B"), UTF_8);
        // In one step, so that a test which sees the request can no longer change its answer.
        synchronized (receiver) {
            request = receiver.enter(http.method().name(), path, http.uri(), headers);
            answer = receiver.answerTo(request);
        }
        http.exceptionHandler(_ -> leave());
        http.response().closeHandler(_ -> leave());
        switch (answer.kind()) {
            case RESET_BEFORE_BODY -> reset();
            case STOP_READING -> http.pause();
            case EARLY -> send(answer.status(), Buffer.buffer(answer.body()));
            case NEVER_ANSWER -> http.handler(_ -> {});
            default -> http.handler(this::take).endHandler(_ -> receiver.whenDue(answer, respond));
        }
    }

    private void take(Buffer chunk) {
        digest.update(chunk.getBytes());
        size += chunk.length();
        if (size <= MAX_KEPT_BODY) {
            body.appendBuffer(chunk);
        }
        if (answer.kind() == Answer.Kind.READ_SLOWLY && size % BYTES_PER_PAUSE < chunk.length()) {
            http.pause();
            Vertx.currentContext().owner().setTimer(10, _ -> http.resume());
        }
    }

    private void respond() {
        if (over) {
            return;
        }
        boolean writes = request.method().equals("PUT") || request.method().equals("POST");
        boolean reads = request.method().equals("GET") || request.method().equals("HEAD");
        if (writes && answer.status() < 300) {
            receiver.store(request, Digests.hex(digest), size, size <= MAX_KEPT_BODY ? body : Buffer.buffer());
        }
        Stored known = receiver.stored(request.path());
        if (answer.kind() == Answer.Kind.RESET_AFTER_BODY) {
            reset();
        } else if (answer.kind() != Answer.Kind.USUAL) {
            send(answer.status(), Buffer.buffer(answer.body()));
        } else if (reads) {
            send(known == null ? 404 : 200, known == null ? Buffer.buffer() : known.body());
        } else {
            send(201, Buffer.buffer());
        }
    }

    private void send(int status, Buffer content) {
        leave();
        var response = http.response().setStatusCode(status);
        answer.headers().forEach(response::putHeader);
        if (answer.kind() == Answer.Kind.CUT_ANSWER) {
            response.putHeader("Content-Length", Integer.toString(content.length() + 100));
            var _ = response.write(content).onComplete(_ -> http.connection().close());
        } else if (answer.kind() == Answer.Kind.EARLY) {
            var _ = response.putHeader("Connection", "close")
                    .end(content)
                    .onComplete(_ -> http.connection().close());
        } else {
            var _ = response.end(content);
        }
    }

    private void reset() {
        leave();
        var connection = (ConnectionBase) http.connection();
        connection.channel().config().setOption(ChannelOption.SO_LINGER, 0);
        var _ = connection.channelHandlerContext().close();
    }

    private void leave() {
        if (!over) {
            over = true;
            receiver.leave(respond);
        }
    }
}
