package dev.sluice.concurrent.io;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.sluice.concurrent.reactor.Fibers;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.BindException;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One thread that watches many TCP and Unix sockets, reads and writes them, and tells their {@link Listener}s. Safe from
 * any thread. Addresses are {@link java.net.InetSocketAddress} or {@link UnixDomainSocketAddress}.
 */
public final class Selector implements AutoCloseable {
    /** How much may wait in one socket's write queue. A larger write is accepted only into an empty queue. */
    public static final int MAX_QUEUED_BYTES = 1 << 20;

    private final Backend backend;
    private final Transport transport;
    private final EventLoopGroup loop;

    private Selector(Backend backend) {
        this.backend = backend;
        this.transport = backend.transport();
        this.loop = transport.loop(new DefaultThreadFactory("selector-" + backend, true));
    }

    /**
     * A selector on this back end and no other.
     *
     * @throws UnsupportedOperationException with the reason, if the back end is unavailable
     */
    public static Selector open(Backend backend) {
        backend.whyUnavailable().ifPresent(why -> {
            throw new UnsupportedOperationException("The " + backend + " back end is unavailable: " + why);
        });
        return new Selector(backend);
    }

    /** The back end in use. */
    public Backend backend() {
        return backend;
    }

    /**
     * Listens, and hands each new socket to {@code accepted} on the selector's thread, to be added or removed. The
     * future fails if the address is taken, as a Unix path is by any file.
     */
    public CompletableFuture<Server> listen(SocketAddress address, Consumer<Socket> accepted) {
        Transport.Endpoint endpoint = transport.endpoint(address);
        // Netty's epoll would delete whatever is at the path, be it a plain file or another server's socket.
        if (address instanceof UnixDomainSocketAddress unix && Files.exists(unix.getPath(), NOFOLLOW_LINKS)) {
            return CompletableFuture.failedFuture(new BindException("Address already in use: " + unix));
        }
        ChannelFuture bound = new ServerBootstrap()
                .group(loop)
                .channel(endpoint.server())
                .childOption(ChannelOption.AUTO_READ, false)
                .childHandler(wrap(accepted))
                .bind(endpoint.address());
        return stage(bound, () -> new Server(bound.channel(), address));
    }

    /** Connects, or fails within 30 seconds. Cancelling the future closes the socket. */
    public CompletableFuture<Socket> connect(SocketAddress address) {
        Transport.Endpoint endpoint = transport.endpoint(address);
        var socket = new CompletableFuture<Socket>();
        ChannelFuture connected = new Bootstrap()
                .group(loop)
                .channel(endpoint.client())
                .option(ChannelOption.AUTO_READ, false)
                .handler(wrap(socket::complete))
                .connect(endpoint.address());
        return stage(connected, socket::resultNow);
    }

    /** Starts to read a socket, and to tell the listener. Nothing is read before this. */
    public void add(Socket socket, Listener listener) {
        own(socket).add(listener);
    }

    /**
     * Queues a copy of the bytes behind all earlier writes. Never waits.
     *
     * @return false, with nothing queued, if the socket is closed or its queue is full
     */
    public boolean write(Socket socket, byte[] bytes) {
        return own(socket).write(bytes);
    }

    /** As {@link #write}, but parks the calling fiber while the queue is full. */
    public void send(Socket socket, byte[] bytes) throws InterruptedException, ClosedChannelException {
        Fibers.requireFiber();
        for (var room = own(socket).writeOrWait(bytes); room != null; room = socket.writeOrWait(bytes)) {
            var _ = Fibers.await(room);
        }
    }

    /** Stops or resumes reading an added socket, which holds back its peer. A read under way is still delivered. */
    public void setReading(Socket socket, boolean reading) {
        own(socket).setReading(reading);
    }

    /** Closes a socket once its queue has been written, or after five seconds. Safe to repeat. */
    public CompletableFuture<?> remove(Socket socket) {
        return own(socket).remove();
    }

    /** Closes every socket at once and ends the thread. Waits for that, unless called on that thread. */
    @Override
    public void close() {
        var ended = loop.shutdownGracefully(0, 10, TimeUnit.SECONDS);
        if (!loop.next().inEventLoop()) {
            ended.awaitUninterruptibly(15, TimeUnit.SECONDS);
        }
    }

    /**
     * Completes once the loop has heard the last of the sockets that are closed. Netty's io_uring knows a socket only by
     * its descriptor, so when a burst of closes fills the ring, their late events can reach a new socket with that number.
     */
    CompletableFuture<Boolean> settle() {
        var settled = new CompletableFuture<Boolean>();
        loop.execute(() -> {
            transport.submit(loop.next());
            // Unlike a plain task, a scheduled one runs only after the loop has looked at its events.
            var _ = loop.schedule(() -> settled.complete(true), 0, TimeUnit.NANOSECONDS);
        });
        return settled;
    }

    static <T> CompletableFuture<T> stage(ChannelFuture operation, Supplier<T> value) {
        var result = new CompletableFuture<T>();
        Runnable settle = () -> {
            if (!operation.isSuccess()) {
                result.completeExceptionally(operation.cause());
            } else if (!result.complete(value.get())) {
                var _ = operation.channel().close();
            }
        };
        // A closed selector fails the operation at once, and has no thread left to call a listener.
        if (operation.isDone()) {
            settle.run();
        } else {
            var _ = operation.addListener(_ -> settle.run());
        }
        return result;
    }

    private ChannelInitializer<Channel> wrap(Consumer<Socket> made) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                made.accept(new Socket(Selector.this, channel));
            }
        };
    }

    private Socket own(Socket socket) {
        if (!equals(socket.selector)) {
            throw new IllegalArgumentException("This socket belongs to another selector");
        }
        return socket;
    }
}
