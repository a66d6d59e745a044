package dev.sluice.remote.wire;

import dev.sluice.remote.limit.Throttle;
import dev.sluice.remote.proxy.Tunnel;
import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.settings.Proxies;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.impl.HttpClientConnection;
import io.vertx.core.http.impl.HttpClientInternal;
import io.vertx.core.impl.ContextInternal;
import io.vertx.core.impl.VertxInternal;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.core.tracing.TracingPolicy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * The connections to one endpoint. Safe from any thread.
 *
 * <p>Vert.x's own pool has a fixed size, and can neither close a chosen idle connection nor drop one whose peer has
 * stopped reading. This one needs no size: only the holder of a slot connects, only when nothing is idle, and it gives
 * the connection back or closes it before it gives up the slot. What is left is to shrink when the limit does.
 */
final class Connections implements AutoCloseable {
    /** For TCP, and as long again for TLS, at each address. */
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(7);

    private final HttpClientInternal client;
    private final HostAddresses addresses;
    private final SocketAddress server;
    private final Proxies.@Nullable Proxy proxy;
    private final boolean secure;
    private final Throttle throttle;
    private final Duration stallTimeout;
    private final List<ContextInternal> loops;
    private final AtomicInteger turn = new AtomicInteger();

    // Guarded by this.
    private final Deque<Connection> idle = new ArrayDeque<>();
    private int open;

    Connections(Vertx vertx, Endpoint endpoint, Throttle throttle) {
        this.throttle = throttle;
        client = (HttpClientInternal) vertx.createHttpClient(options(endpoint));
        String host = withoutBrackets(endpoint.host());
        proxy = endpoint.proxy().orElse(null);
        secure = endpoint.secure();
        addresses = new HostAddresses(proxy == null ? host : withoutBrackets(proxy.host()));
        server = SocketAddress.inetSocketAddress(endpoint.port(), host.replaceFirst("\\.$", ""));
        stallTimeout = endpoint.stallTimeout();
        // The other half of the cores is for the fibers, which read and hash.
        loops = Stream.generate(((VertxInternal) vertx)::createEventLoopContext)
                .limit(Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, 8))
                .toList();
        throttle.onCeiling(this::shrink);
    }

    /** The connection that was used last, which lets the others go idle and close. */
    synchronized @Nullable Connection takeIdle() {
        return idle.pollLast();
    }

    /** The event loop for a new connection. */
    ContextInternal nextLoop() {
        return loops.get(Math.floorMod(turn.getAndIncrement(), loops.size()));
    }

    /**
     * Connects to the first of the host's addresses, or the proxy's, that takes it. They are tried one at a time, since two connections at
     * once could exceed the limit.
     *
     * @param loop the event loop that this is called on, and that asks {@code wanted} before each address
     */
    Future<Connection> connect(ContextInternal loop, BooleanSupplier wanted) {
        return Future.fromCompletionStage(addresses.resolve(), loop)
                .compose(found -> connectToAny(found, loop, wanted))
                .map(connected -> {
                    synchronized (this) {
                        open++;
                    }
                    return new Connection(connected, this, stallTimeout);
                });
    }

    /** Takes back a healthy connection, or says that it is one too many and must be closed. */
    synchronized boolean offer(Connection connection) {
        if (open > throttle.ceiling()) {
            forget(connection);
            return false;
        }
        idle.addLast(connection);
        return true;
    }

    /** Takes a connection out of the idle ones, unless a request has just done so. */
    synchronized boolean withdraw(Connection connection) {
        return idle.remove(connection);
    }

    /** Stops counting a connection that is closed or about to be. */
    synchronized void forget(Connection connection) {
        if (connection.counted) {
            connection.counted = false;
            idle.remove(connection);
            open--;
        }
    }

    @Override
    public void close() {
        var _ = client.close();
    }

    /** Gives the last address's failure, unless an earlier one got as far as TLS, which says more. */
    private Future<HttpClientConnection> connectToAny(
            List<InetAddress> untried, ContextInternal loop, BooleanSupplier wanted) {
        if (!wanted.getAsBoolean()) {
            return Future.failedFuture(new CancellationException());
        }
        InetAddress address = untried.getFirst();
        return connectTo(address, loop)
                .onSuccess(_ -> addresses.prefer(address))
                .recover(failure -> untried.size() == 1
                        ? Future.failedFuture(failure)
                        : connectToAny(untried.subList(1, untried.size()), loop, wanted)
                                .recover(later ->
                                        Future.failedFuture(failure instanceof SSLException ? failure : later)));
    }

    private Future<HttpClientConnection> connectTo(InetAddress address, ContextInternal loop) {
        if (proxy != null && secure) {
            return Tunnel.open(client, loop, proxy, address, server);
        }
        int port = proxy == null ? server.port() : proxy.port();
        return client.connect(SocketAddress.inetSocketAddress(new InetSocketAddress(address, port)), server);
    }

    private static String withoutBrackets(String host) {
        return host.replaceAll("^\\[|]$", "");
    }

    private synchronized void shrink() {
        while (open > throttle.ceiling() && !idle.isEmpty()) {
            Connection surplus = idle.getFirst();
            forget(surplus);
            surplus.loop().runOnContext(_ -> surplus.close(() -> {}));
        }
    }

    private static HttpClientOptions options(Endpoint endpoint) {
        var options = new HttpClientOptions()
                .setSsl(endpoint.secure())
                .setVerifyHost(true)
                .setConnectTimeout((int) CONNECT_TIMEOUT.toMillis())
                .setSslHandshakeTimeout(CONNECT_TIMEOUT.toSeconds())
                .setMaxHeaderSize(64 << 10)
                .setMaxChunkSize(64 << 10)
                .setTcpKeepAlive(true)
                // Quarkus's spans would hold the URL, which may be secret. Wire makes its own.
                .setTracingPolicy(TracingPolicy.IGNORE);
        if (!endpoint.secure()) {
            // It trusts nobody. Vert.x would read the system's authorities even so, which is a tenth of a short run.
            options.setTrustOptions(new PemTrustOptions());
        }
        Endpoint.Tls tls = endpoint.tls();
        tls.caCertificate().ifPresent(ca -> options.setTrustOptions(new PemTrustOptions().addCertPath(ca.toString())));
        tls.client()
                .ifPresent(identity -> options.setKeyCertOptions(new PemKeyCertOptions()
                        .setCertPath(identity.certificate().toString())
                        .setKeyPath(identity.key().toString())));
        return options;
    }
}
