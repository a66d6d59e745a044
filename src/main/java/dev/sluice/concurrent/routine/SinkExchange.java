package dev.sluice.concurrent.routine;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;

/** The state of one of the sink's connections: a decoder that bytes are fed to, and the answers that are owed. */
final class SinkExchange {
    private static final int MAX_HEAD_BYTES = 64 * 1024;
    private static final byte[] CONTINUE = head("100 Continue");
    private static final byte[] NO_CONTENT = head("204 No Content");
    private static final byte[] NO_CONTENT_KEEP = head("204 No Content\r\nconnection: keep-alive");
    private static final byte[] NO_CONTENT_CLOSE = head("204 No Content\r\nconnection: close");
    private static final byte[] BAD_REQUEST = head("400 Bad Request\r\ncontent-length: 0\r\nconnection: close");

    private final Duration latency;
    private final LongAdder requests;
    private final EmbeddedChannel decoder;
    private Buffer owed = Buffer.buffer();
    private byte[] answer = NO_CONTENT;
    private boolean keepAlive = true;
    private boolean delayDue;
    private boolean closing;

    SinkExchange(Duration latency, LongAdder requests) {
        this.latency = latency;
        this.requests = requests;
        var limits = new HttpDecoderConfig()
                .setMaxInitialLineLength(MAX_HEAD_BYTES)
                .setMaxHeaderSize(MAX_HEAD_BYTES)
                .setMaxChunkSize(Integer.MAX_VALUE);
        this.decoder =
                new EmbeddedChannel(new HttpRequestDecoder(limits), new SimpleChannelInboundHandler<HttpObject>() {
                    @Override
                    protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
                        decoded(part);
                    }
                });
    }

    @SuppressWarnings("deprecation") // Vert.x 4 has no other way to hand Netty a buffer without copying it.
    void step(Routine<SinkExchange, Boolean> routine) {
        // A step that begins with answers owed is the one after the latency.
        while (owed.length() == 0) {
            Buffer bytes = routine.read();
            if (bytes == null) {
                if (routine.connection().ended()) {
                    routine.finish(true);
                }
                return;
            }
            decoder.writeInbound(bytes.getByteBuf());
        }
        if (delayDue) {
            delayDue = false;
            routine.sleep(latency);
            return;
        }
        routine.write(owed);
        owed = Buffer.buffer();
        if (closing) {
            routine.finish(true);
        }
    }

    void release() {
        closing = true;
        decoder.finishAndReleaseAll();
    }

    private void decoded(HttpObject part) {
        if (closing) {
            return;
        }
        if (part.decoderResult().isFailure()) {
            owed.appendBytes(BAD_REQUEST);
            closing = true;
            return;
        }
        if (part instanceof HttpRequest request) {
            keepAlive = HttpUtil.isKeepAlive(request);
            byte[] kept = request.protocolVersion().isKeepAliveDefault() ? NO_CONTENT : NO_CONTENT_KEEP;
            answer = keepAlive ? kept : NO_CONTENT_CLOSE;
            if (HttpUtil.is100ContinueExpected(request)) {
                owed.appendBytes(CONTINUE);
            }
        }
        if (part instanceof LastHttpContent) {
            requests.increment();
            owed.appendBytes(answer);
            delayDue = latency.isPositive();
            closing = !keepAlive;
        }
    }

    private static byte[] head(String statusAndHeaders) {
        return ("HTTP/1.1 " + statusAndHeaders + "\r\n\r\n").getBytes(US_ASCII);
    }
}
