package dev.sluice.concurrent.routine;

import dev.sluice.concurrent.reactor.Reactor;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetServerOptions;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A listening TCP socket, from which routines {@linkplain Routine#accept accept}. Safe from any thread. */
public final class Port {
    private static final int MAX_UNACCEPTED = 16_384;
    /** Vert.x servers that ask for the same negative port share one free port, so each Port needs its own number. */
    private static final AtomicInteger ANY_PORT = new AtomicInteger(-1_000);

    private final List<NetServer> servers = new CopyOnWriteArrayList<>();
    private final ArrayDeque<Connection> unaccepted = new ArrayDeque<>();
    private final List<Runnable> acceptors = new ArrayList<>();
    private boolean closed;

    private Port() {}

    /** Vert.x ties a connection to the event loop of its server, so each reactor gets a server, and they share the port. */
    static CompletableFuture<Port> open(Vertx vertx, List<Reactor> reactors, InetSocketAddress address) {
        var port = new Port();
        var options = new NetServerOptions()
                .setHost(address.getHostString())
                .setPort(address.getPort() == 0 ? ANY_PORT.decrementAndGet() : address.getPort())
                .setAcceptBacklog(MAX_UNACCEPTED);
        Future<NetServer> listening = Future.succeededFuture();
        for (Reactor reactor : reactors) {
            listening = listening.compose(_ -> port.serve(vertx, reactor, options));
        }
        return listening
                .map(_ -> port)
                .onFailure(_ -> port.servers.forEach(NetServer::close))
                .toCompletionStage()
                .toCompletableFuture();
    }

    /** The number of the port that was bound. */
    public int number() {
        return servers.getFirst().actualPort();
    }

    /** Stops listening, and closes the connections that came in here. */
    public CompletableFuture<?> close() {
        synchronized (this) {
            closed = true;
            unaccepted.clear();
        }
        wakeAcceptors();
        return Future.join(servers.stream().map(NetServer::close).toList())
                .toCompletionStage()
                .toCompletableFuture();
    }

    synchronized boolean closed() {
        return closed;
    }

    synchronized @Nullable Connection poll() {
        return unaccepted.poll();
    }

    void whenReady(Runnable ready) {
        synchronized (this) {
            if (unaccepted.isEmpty() && !closed) {
                acceptors.add(ready);
                return;
            }
        }
        ready.run();
    }

    private Future<NetServer> serve(Vertx vertx, Reactor reactor, NetServerOptions options) {
        Promise<NetServer> bound = Promise.promise();
        reactor.later(() -> {
            NetServer server = vertx.createNetServer(options);
            servers.add(server);
            server.connectHandler(socket -> arrived(new Connection(reactor, socket)))
                    .listen()
                    .onComplete(bound);
        });
        return bound.future();
    }

    private void arrived(Connection connection) {
        boolean kept;
        synchronized (this) {
            kept = !closed && unaccepted.size() < MAX_UNACCEPTED && unaccepted.add(connection);
        }
        if (kept) {
            wakeAcceptors();
        } else {
            connection.close();
        }
    }

    private void wakeAcceptors() {
        List<Runnable> waiting;
        synchronized (this) {
            waiting = List.copyOf(acceptors);
            acceptors.clear();
        }
        waiting.forEach(Runnable::run);
    }
}
