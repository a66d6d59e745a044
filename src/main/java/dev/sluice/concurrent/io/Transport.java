package dev.sluice.concurrent.io;

import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.incubator.channel.uring.IOUring;
import io.netty.incubator.channel.uring.IOUringEventLoop;
import io.netty.incubator.channel.uring.IOUringEventLoopGroup;
import io.netty.incubator.channel.uring.IOUringServerSocketChannel;
import io.netty.incubator.channel.uring.IOUringSocketChannel;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;

/**
 * The Netty classes of one {@link Backend}. Each is a class of its own, so that a missing library fails only the back
 * end that needs it. Vert.x is passed over here because it falls back silently, and has no Unix sockets on NIO.
 */
interface Transport {
    /** An address in the form that the transport wants, and the channels for its family. */
    record Endpoint(SocketAddress address, Class<? extends Channel> client, Class<? extends ServerChannel> server) {}

    Optional<Throwable> unavailable();

    EventLoopGroup loop(ThreadFactory thread);

    Endpoint endpoint(SocketAddress address);

    /** Hands the kernel any operations that the loop has put off. Called on that loop. */
    default void submit(EventLoop loop) {}

    final class Nio implements Transport {
        @Override
        public Optional<Throwable> unavailable() {
            return Optional.empty();
        }

        @Override
        public EventLoopGroup loop(ThreadFactory thread) {
            return new NioEventLoopGroup(1, thread);
        }

        @Override
        public Endpoint endpoint(SocketAddress address) {
            return address instanceof UnixDomainSocketAddress
                    ? new Endpoint(address, NioDomainSocketChannel.class, NioServerDomainSocketChannel.class)
                    : new Endpoint(address, NioSocketChannel.class, NioServerSocketChannel.class);
        }
    }

    final class LinuxEpoll implements Transport {
        @Override
        public Optional<Throwable> unavailable() {
            return Optional.ofNullable(Epoll.unavailabilityCause());
        }

        @Override
        public EventLoopGroup loop(ThreadFactory thread) {
            return new EpollEventLoopGroup(1, thread);
        }

        @Override
        public Endpoint endpoint(SocketAddress address) {
            if (address instanceof UnixDomainSocketAddress unix) {
                var path = new DomainSocketAddress(unix.getPath().toString());
                return new Endpoint(path, EpollDomainSocketChannel.class, EpollServerDomainSocketChannel.class);
            }
            return new Endpoint(address, EpollSocketChannel.class, EpollServerSocketChannel.class);
        }
    }

    final class LinuxIoUring implements Transport {
        /** The kernel's largest. Closing a socket takes three entries, and a full ring calls for {@link Selector#settle}. */
        private static final int RING_SIZE = 32_768;
        /** Past this many sockets Netty would hand every operation to the kernel's worker threads. */
        private static final int ASYNC_THRESHOLD = Integer.MAX_VALUE;

        @Override
        public Optional<Throwable> unavailable() {
            return Optional.ofNullable(IOUring.unavailabilityCause());
        }

        @Override
        public EventLoopGroup loop(ThreadFactory thread) {
            return new IOUringEventLoopGroup(1, thread, RING_SIZE, ASYNC_THRESHOLD);
        }

        @Override
        public Endpoint endpoint(SocketAddress address) {
            if (address instanceof UnixDomainSocketAddress) {
                throw new UnsupportedOperationException("The io_uring back end has no Unix sockets: use nio or epoll");
            }
            return new Endpoint(address, IOUringSocketChannel.class, IOUringServerSocketChannel.class);
        }

        @Override
        public void submit(EventLoop loop) {
            ((IOUringEventLoop) loop).submitIO();
        }
    }
}
