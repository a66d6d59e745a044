package dev.sluice.web.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.pages.Composed;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.web.memory.RequestMemory;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.Response;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** The answer to one request for a page: its headers, and its body whole or in parts. */
final class PageResponse {
    /**
     * Gives a page an origin of its own, so that its scripts cannot act with the dashboard's session, or reach into the
     * dashboard's window. All else that a sandbox forbids is allowed again.
     */
    private static final String SANDBOX = "sandbox allow-scripts allow-forms allow-modals allow-downloads allow-popups"
            + " allow-popups-to-escape-sandbox allow-top-navigation-by-user-activation";

    private static final int MAX_NAMES = 20;

    private final HttpServerRequest request;
    private final HttpServerResponse response;
    private final RequestMemory requestMemory;
    private final String type;
    private final boolean behindToken;
    private final boolean sandboxed;
    private volatile boolean begun;

    PageResponse(RoutingContext context, String type, boolean behindToken, boolean sandboxed) {
        request = context.request();
        response = context.response();
        requestMemory = RequestMemory.of(context);
        this.type = type;
        this.behindToken = behindToken;
        this.sandboxed = sandboxed;
    }

    /** Without chunks, a page that breaks off could not be told from a whole one. */
    boolean canStream() {
        return request.method().equals(HttpMethod.GET) && request.version() != HttpVersion.HTTP_1_0;
    }

    /** Whether the status has been sent. */
    boolean hasBegun() {
        return begun;
    }

    /** Sends a part of the page, and does not wait for it to leave. */
    void write(Composed<String> part, PageMemory memory) {
        byte[] bytes = encode(part.value(), memory);
        if (!begun) {
            begun = true;
            putHeaders(part, true);
            // Without the last of these, nginx would collect the parts.
            response.setChunked(true).putHeader(HttpHeaders.CONTENT_TYPE, type).putHeader("X-Accel-Buffering", "no");
        }
        var _ = response.write(Buffer.buffer(bytes));
    }

    /** Gives Quarkus what is left to send. */
    Response end(int status, Composed<String> page, PageMemory memory) {
        if (!begun) {
            byte[] body = encode(page.value(), memory);
            putHeaders(page, status != 200);
            return Response.status(status).type(type).entity(body).build();
        }
        write(page, memory);
        // Some clients cannot read an answer that has trailers.
        if (request.headers().getAll("TE").stream().anyMatch(line -> line.contains("trailers"))) {
            putNames(page, response::putTrailer);
        }
        return Response.ok().build();
    }

    /** Ends a page that fails after it has begun. A cut connection keeps half a page from passing for a whole one. */
    Response breakOff() throws InterruptedException {
        Fibers.await(request.connection().close().otherwiseEmpty());
        return Response.ok().build();
    }

    /** A failure needs this too: it may be one visitor's, and a proxy keeps a 404 unless it is told not to. */
    void forbidStoring() {
        response.putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
    }

    private void putHeaders(Composed<?> page, boolean mayBeIncomplete) {
        response.putHeader("X-Content-Type-Options", "nosniff");
        putNames(page, response::putHeader);
        if (behindToken
                || mayBeIncomplete
                || page.personal()
                || page.partial()
                || !page.stale().isEmpty()) {
            forbidStoring();
        }
        if (sandboxed) {
            response.putHeader("Content-Security-Policy", SANDBOX);
        }
    }

    private static void putNames(Composed<?> page, BiConsumer<String, String> header) {
        Map.of(Pages.PARTIAL, page.gaps(), Pages.STALE, page.stale()).forEach((name, gaps) -> {
            if (!gaps.isEmpty()) {
                header.accept(
                        name,
                        gaps.stream().limit(MAX_NAMES).map(PageResponse::nameOf).collect(Collectors.joining(", ")));
            }
        });
    }

    static String nameOf(Composed.Gap gap) {
        return SdkHttpUtils.urlEncodeIgnoreSlashes(gap.name());
    }

    /** The bytes count for the request until they have left. {@link String#getBytes} would first take three for each character. */
    private byte[] encode(String text, PageMemory memory) {
        CharsetEncoder encoder = UTF_8.newEncoder().onMalformedInput(CodingErrorAction.REPLACE);
        int size = text.codePoints().map(PageResponse::utf8Length).sum();
        memory.reserve(size);
        ByteBuffer bytes = ByteBuffer.allocate(size);
        encoder.encode(CharBuffer.wrap(text), bytes, true);
        requestMemory.add(size);
        memory.release(size);
        return bytes.array();
    }

    /** Half of a surrogate pair becomes a question mark. */
    private static int utf8Length(int codePoint) {
        if (codePoint > Character.MAX_VALUE) {
            return 4;
        }
        return codePoint < 0x80 || Character.isSurrogate((char) codePoint) ? 1 : codePoint < 0x800 ? 2 : 3;
    }
}
