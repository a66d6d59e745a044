package dev.sluice.remote.wire;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;

/** Takes 1xx responses out of a connection's pipeline. Vert.x knows 100 and 103, and takes any other for the answer. */
final class InterimResponses extends ChannelInboundHandlerAdapter {
    private final Runnable onEach;
    private boolean dropping;

    InterimResponses(Runnable onEach) {
        this.onEach = onEach;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpResponse response) {
            dropping = isInterim(response.status());
        }
        if (!dropping
                || !(message instanceof HttpObject part)
                || part.decoderResult().isFailure()) {
            context.fireChannelRead(message);
            return;
        }
        ReferenceCountUtil.release(message);
        if (message instanceof LastHttpContent) {
            dropping = false;
            onEach.run();
        }
    }

    /** After a 101, which we never ask for, no HTTP follows. */
    private static boolean isInterim(HttpResponseStatus status) {
        return status.codeClass() == HttpStatusClass.INFORMATIONAL
                && !status.equals(HttpResponseStatus.SWITCHING_PROTOCOLS);
    }
}
