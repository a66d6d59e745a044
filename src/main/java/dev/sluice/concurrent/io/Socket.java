package dev.sluice.concurrent.io;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One end of a TCP or Unix connection. Only the {@link Selector} that made it can use it. */
public final class Socket {
    private static final long LINGER_SECONDS = 5;
    /** What a queued write costs beyond its bytes, so that a flood of tiny ones is bounded too. */
    private static final int WRITE_OVERHEAD = 128;

    final Selector selector;
    private final Channel channel;
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    // Guarded by this.
    private boolean added;
    private boolean removed;
    private long queued;
    private @Nullable CompletableFuture<Boolean> room;

    // On the selector's thread only.
    private @Nullable Listener listener;
    private boolean failed;

    /** Set before the listener hears of the close, so that from then on no thread's write is accepted. */
    private volatile boolean inactive;

    Socket(Selector selector, Channel channel) {
        this.selector = selector;
        this.channel = channel;
        channel.pipeline().addLast(new Events());
    }

    synchronized void add(Listener newListener) {
        if (added) {
            throw new IllegalStateException("This socket has been added already");
        }
        added = true;
        boolean running = onLoop(() -> {
            listener = newListener;
            if (inactive) {
                newListener.onClose();
            } else {
                channel.config().setAutoRead(true);
            }
        });
        if (!running) {
            newListener.onClose();
        }
    }

    /** Writes always pass through the loop's queue, even on the loop, where they would otherwise overtake earlier ones. */
    synchronized boolean write(byte[] bytes) {
        if (!open() || (queued > 0 && queued + bytes.length > Selector.MAX_QUEUED_BYTES)) {
            return false;
        }
        int count = bytes.length;
        ByteBuf copy = Unpooled.wrappedBuffer(bytes.clone());
        queued += count + WRITE_OVERHEAD;
        return onLoop(() -> channel.writeAndFlush(copy).addListener(done -> written(count, done.cause())));
    }

    /** Writes, and gives null; or else gives a future for the next time that there is more room. */
    synchronized @Nullable CompletableFuture<Boolean> writeOrWait(byte[] bytes) throws ClosedChannelException {
        if (write(bytes)) {
            return null;
        }
        if (!open()) {
            throw new ClosedChannelException();
        }
        if (room == null) {
            room = new CompletableFuture<>();
        }
        return room.copy();
    }

    void setReading(boolean reading) {
        onLoop(() -> channel.config().setAutoRead(reading));
    }

    synchronized CompletableFuture<?> remove() {
        if (!removed) {
            removed = true;
            onLoop(this::closeWhenFlushed);
        }
        return closed();
    }

    CompletableFuture<?> closed() {
        return closed.copy();
    }

    private boolean open() {
        return !removed && !inactive && !closed.isDone();
    }

    private void closeWhenFlushed() {
        if (!channel.isOpen()) {
            return;
        }
        var linger = channel.eventLoop().schedule(this::closeNow, LINGER_SECONDS, TimeUnit.SECONDS);
        var _ = channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(_ -> {
            linger.cancel(false);
            closeNow();
        });
    }

    private void closeNow() {
        var _ = channel.close();
    }

    private void written(int count, @Nullable Throwable failure) {
        synchronized (this) {
            queued -= count + WRITE_OVERHEAD;
        }
        signalRoom();
        if (failure != null) {
            fail(failure);
        } else if (listener != null && !inactive) {
            try {
                listener.onWrite(count);
            } catch (RuntimeException thrown) {
                fail(thrown);
            }
        }
    }

    private void signalRoom() {
        CompletableFuture<Boolean> waited;
        synchronized (this) {
            waited = room;
            room = null;
        }
        if (waited != null) {
            waited.complete(true);
        }
    }

    private void fail(Throwable error) {
        boolean first = !failed && !inactive;
        failed = true;
        try {
            if (first && listener != null) {
                listener.onError(error);
            }
        } finally {
            closeNow();
        }
    }

    /** False if the selector is closed, and with it this socket. */
    private boolean onLoop(Runnable action) {
        try {
            channel.eventLoop().execute(action);
            return true;
        } catch (RejectedExecutionException selectorClosed) {
            closed.complete(true);
            return false;
        }
    }

    private final class Events extends SimpleChannelInboundHandler<ByteBuf> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
            if (listener != null) {
                listener.onRead(ByteBufUtil.getBytes(bytes));
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
            fail(error);
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            inactive = true;
            try {
                if (listener != null) {
                    listener.onClose();
                }
            } finally {
                closed.complete(true);
                signalRoom();
            }
        }
    }
}
