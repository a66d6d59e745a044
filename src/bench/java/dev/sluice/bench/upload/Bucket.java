package dev.sluice.bench.upload;

import dev.sluice.remote.Digests;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * An S3 bucket on loopback that holds one set of files below {@code x/}, lists them, gives them out and counts its
 * requests. Like {@link Target}, it is as cheap as it can be made.
 */
final class Bucket implements AutoCloseable {
    static final String PREFIX = "x";

    private static final int PAGE = 1000;
    private static final int MD5 = 16;
    private static final long MAX_KEPT = 1 << 30;

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final Data data;
    private final ByteBuffer md5s;
    private final List<Buffer> contents = new ArrayList<>();
    private final ZonedDateTime storedAt = ZonedDateTime.now(ZoneOffset.UTC).withNano(0);
    private final String listedTime = storedAt.toInstant().toString().replace("Z", ".000Z");
    private final String headerTime = DateTimeFormatter.ofPattern("EEE, dd MMM uuuu HH:mm:ss 'GMT'", Locale.US)
            .format(storedAt);
    private final AtomicInteger listings = new AtomicInteger();
    private final AtomicInteger others = new AtomicInteger();
    private final int port;

    /** A large set can only be listed. */
    Bucket(Data data) throws IOException {
        this.data = data;
        md5s = ByteBuffer.allocate(MD5 * data.count());
        for (int number = 0; number < data.count(); number++) {
            byte[] content = Files.readAllBytes(data.folder().resolve(Data.key(number)));
            md5s.put(Digests.md5().digest(content));
            if (data.count() * data.size() <= MAX_KEPT) {
                contents.add(Buffer.buffer(content));
            }
        }
        port = vertx.createHttpServer(new HttpServerOptions().setHttp2ClearTextEnabled(false))
                .exceptionHandler(_ -> {})
                .requestHandler(this::answer)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    String url() {
        return "http://127.0.0.1:" + port;
    }

    /** How many listing requests there have been since the last call. It fails if there has been any other. */
    int takeListings() {
        int other = others.getAndSet(0);
        if (other > 0) {
            throw new IllegalStateException(other + " requests were no listings");
        }
        return listings.getAndSet(0);
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }

    private void answer(HttpServerRequest request) {
        String path = request.path();
        if (request.method().equals(HttpMethod.GET) && path.matches("/[^/]+/?")) {
            listings.incrementAndGet();
            var _ = request.response().end(page(request));
        } else if (!path.contains("/f")) {
            // The peers ask whether the bucket is there, or the prefix is an object.
            var _ = request.response()
                    .setStatusCode(path.matches("/[^/]+/?") ? 200 : 404)
                    .end();
        } else {
            others.incrementAndGet();
            give(request, Data.number(path));
        }
    }

    private void give(HttpServerRequest request, int number) {
        HttpServerResponse response = request.response()
                .putHeader("ETag", etag(number))
                .putHeader("Last-Modified", headerTime)
                .putHeader("Content-Length", Long.toString(data.size()));
        // Each file is smaller than any range that is asked for.
        if (request.headers().contains("Range")) {
            response.setStatusCode(206).putHeader("Content-Range", "bytes 0-" + (data.size() - 1) + "/" + data.size());
        }
        var _ = request.method().equals(HttpMethod.GET) ? response.end(contents.get(number)) : response.end();
    }

    private String page(HttpServerRequest request) {
        int first = Integer.parseInt(request.getParam("continuation-token", "0"));
        int end = Math.min(data.count(), first + PAGE);
        var xml = new StringBuilder("<ListBucketResult><IsTruncated>" + (end < data.count()) + "</IsTruncated>");
        if (end < data.count()) {
            xml.append("<NextContinuationToken>").append(end).append("</NextContinuationToken>");
        }
        for (int number = first; number < end; number++) {
            xml.append("<Contents><Key>" + PREFIX + "/" + Data.key(number) + "</Key><LastModified>" + listedTime
                    + "</LastModified><ETag>" + etag(number) + "</ETag><Size>" + data.size()
                    + "</Size><StorageClass>STANDARD</StorageClass></Contents>");
        }
        return xml.append("</ListBucketResult>").toString();
    }

    private String etag(int number) {
        return '"' + HexFormat.of().formatHex(md5s.array(), MD5 * number, MD5 * (number + 1)) + '"';
    }
}
