package dev.sluice.concurrent.io;

import io.netty.channel.Channel;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.concurrent.CompletableFuture;

/** A listening socket of a {@link Selector}. */
public final class Server {
    private final Channel channel;
    private final SocketAddress address;

    Server(Channel channel, SocketAddress asked) {
        this.channel = channel;
        this.address = asked instanceof UnixDomainSocketAddress ? asked : channel.localAddress();
    }

    /** Where to connect, with the port that was bound. */
    public SocketAddress address() {
        return address;
    }

    /** Stops listening. Sockets that were accepted stay open. Safe to repeat. */
    public CompletableFuture<?> close() {
        return Selector.stage(channel.closeFuture().isDone() ? channel.closeFuture() : channel.close(), () -> true);
    }
}
