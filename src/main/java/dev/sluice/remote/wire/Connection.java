package dev.sluice.remote.wire;

import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelOutboundBuffer;
import io.vertx.core.Future;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.impl.HttpClientConnection;
import io.vertx.core.impl.ContextInternal;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One connection, with the watch that cuts a stalled request and closes it when idle. Confined to its event loop. */
final class Connection {
    /** Below the 20 s after which S3 closes an idle connection itself. */
    private static final long IDLE_TIMEOUT = Duration.ofSeconds(15).toNanos();

    private final HttpClientConnection http;
    private final Channel channel;
    private final Connections pool;
    private final Duration stallTimeout;
    private @Nullable Exchange exchange;
    private long lastProgress = System.nanoTime();
    private long lastUnsent;
    private boolean usable = true;

    /** Whether the pool counts this connection. Guarded by the pool. */
    boolean counted = true;

    Connection(HttpClientConnection http, Connections pool, Duration stallTimeout) {
        this.http = http;
        this.pool = pool;
        this.stallTimeout = stallTimeout;
        channel = http.channel();
        // A server that refuses a body mid-way makes our next write fail. Its answer is still there to be read.
        channel.config().setAutoClose(false);
        channel.pipeline().addBefore(http.channelHandlerContext().name(), null, new InterimResponses(this::interim));
        http.evictionHandler(_ -> retire());
        http.exceptionHandler(_ -> retire());
        long period = Math.clamp(stallTimeout.toMillis() / 4, 1, 1000);
        var watch = channel.eventLoop().scheduleWithFixedDelay(this::watch, period, period, TimeUnit.MILLISECONDS);
        var _ = channel.closeFuture().addListener(_ -> watch.cancel(false));
    }

    ContextInternal loop() {
        return http.getContext();
    }

    Future<HttpClientRequest> begin(Exchange user) {
        exchange = user;
        progressed();
        return http.createRequest(loop());
    }

    void progressed() {
        lastProgress = System.nanoTime();
    }

    /** Ends a request that left the connection in good order. Runs {@code then} once it is idle or closed. */
    void release(Runnable then) {
        exchange = null;
        progressed();
        if (usable && pool.offer(this)) {
            then.run();
        } else {
            close(then);
        }
    }

    /** Drops the connection with whatever is unsent, in the kernel too, so that the request really stops. */
    void cut(Runnable then) {
        exchange = null;
        retire();
        if (channel.isOpen()) {
            channel.config().setOption(ChannelOption.SO_LINGER, 0);
            // From the head of the pipeline, since both Vert.x and TLS would wait for a flush that may never come.
            var _ = channel.pipeline().firstContext().close();
        }
        whenClosed(then);
    }

    void close(Runnable then) {
        retire();
        var _ = http.channelHandlerContext().close();
        whenClosed(then);
    }

    /** The JDK closes a socket only at its selector's next turn, so let that pass before another may be opened. */
    private void whenClosed(Runnable then) {
        var _ = channel.closeFuture().addListener(_ -> {
            if (channel.eventLoop().isShuttingDown()) {
                then.run();
            } else {
                var _ = channel.eventLoop().schedule(then, 1, TimeUnit.MILLISECONDS);
            }
        });
    }

    private void retire() {
        usable = false;
        pool.forget(this);
    }

    private void interim() {
        if (exchange != null) {
            exchange.interim(stallTimeout);
        }
    }

    private void watch() {
        long unsent = unsent();
        if (unsent != lastUnsent) {
            lastUnsent = unsent;
            progressed();
        }
        long quiet = System.nanoTime() - lastProgress;
        if (exchange == null) {
            if (quiet >= IDLE_TIMEOUT && pool.withdraw(this)) {
                close(() -> {});
            }
        } else {
            exchange.watch(Duration.ofNanos(quiet), stallTimeout);
        }
    }

    /** On a slow link one chunk takes long, and only this shows that it moves. */
    private long unsent() {
        ChannelOutboundBuffer queue = channel.unsafe().outboundBuffer();
        return queue == null ? 0 : queue.totalPendingWriteBytes() - queue.currentProgress();
    }
}
