package dev.sluice.concurrent.io;

import static dev.sluice.concurrent.reactor.Fibers.await;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.concurrent.CompletableFuture;

/** The two ends of one connection. */
record Pair(Socket left, Socket right) {
    static final SocketAddress LOOPBACK = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);

    static Pair connect(Selector selector, SocketAddress address) throws InterruptedException {
        var accepted = new CompletableFuture<Socket>();
        Server server = await(selector.listen(address, accepted::complete));
        var pair = new Pair(await(selector.connect(server.address())), await(accepted));
        await(server.close());
        return pair;
    }
}
