package dev.sluice.web.api;

import dev.sluice.upload.job.Code;
import dev.sluice.upload.job.Rejection;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A request's body, handed from the event loop to one fiber. It is read from the network only as fast as the fiber
 * takes it, and a body that breaks off is never mistaken for a short one.
 */
final class RequestBody {
    /** How many chunks may be on their way to the fiber. This is what bounds the queue. */
    private static final int WINDOW = 4;

    private static final Duration SILENCE = Duration.ofSeconds(60);

    private final HttpServerRequest request;
    private final BlockingQueue<Piece> pieces = new LinkedBlockingQueue<>();

    interface Chunks {
        void take(byte[] chunk) throws IOException;
    }

    private sealed interface Piece {}

    private record Chunk(Buffer bytes) implements Piece {}

    private record End() implements Piece {}

    private record Cut() implements Piece {}

    /** Call it on the request's event loop. */
    RequestBody(HttpServerRequest request) {
        this.request = request;
        // Either would make these bytes something other than the file.
        if (request.headers().contains(HttpHeaders.CONTENT_RANGE)) {
            throw new Rejection(Code.INVALID_REQUEST, "A file is sent whole: leave out Content-Range");
        }
        String encoding = request.getHeader(HttpHeaders.CONTENT_ENCODING);
        if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
            throw new Rejection(
                    Code.UNSUPPORTED_MEDIA_TYPE, "A body is kept as it is sent: leave out Content-Encoding");
        }
        request.pause()
                .handler(bytes -> pieces.add(new Chunk(bytes)))
                .endHandler(_ -> pieces.add(new End()))
                .exceptionHandler(_ -> pieces.add(new Cut()))
                .fetch(WINDOW);
    }

    @Nullable
    String contentType() {
        String type = request.getHeader(HttpHeaders.CONTENT_TYPE);
        return type == null || type.isBlank() ? null : type;
    }

    boolean is(String mediaType) {
        String type = contentType();
        return type != null && type.split(";", 2)[0].strip().equalsIgnoreCase(mediaType);
    }

    /** Zero if the sender does not say. */
    long announcedSize() {
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        return length == null ? 0 : Long.parseLong(length);
    }

    /** Reads the body to its end. A sender that asked first is told to go ahead only now. */
    void drainTo(Chunks reader) throws IOException, InterruptedException {
        if (request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
            request.response().writeContinue();
        }
        for (long count = 1; ; count++) {
            switch (pieces.poll(SILENCE.toSeconds(), TimeUnit.SECONDS)) {
                case Chunk chunk -> reader.take(chunk.bytes().getBytes());
                case End _ -> {
                    return;
                }
                case Cut _ -> throw new Rejection(Code.INVALID_REQUEST, "The body broke off before its end");
                case null ->
                    throw new Rejection(
                            Code.REQUEST_TIMEOUT,
                            "No more of the body came for %d seconds".formatted(SILENCE.toSeconds()));
            }
            if (count % (WINDOW / 2) == 0) {
                request.fetch(WINDOW / 2);
            }
        }
    }
}
