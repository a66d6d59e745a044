package dev.sluice.remote.wire;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The addresses of one host, as the system resolves it. Vert.x's own resolver knows only DNS and /etc/hosts, and gives
 * one address. The JDK caches the answers. Safe from any thread, and never blocks it.
 */
final class HostAddresses {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final int MAX_ADDRESSES = 16;

    /** A lookup cannot be interrupted, and would pin a fiber's carrier. Each host uses at most one of these threads. */
    private static final Executor THREADS = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("sluice-resolver-", 1).daemon().factory());

    private final String host;
    private final Resolver resolver;
    private final Duration timeout;
    private volatile @Nullable InetAddress reached;

    // Guarded by this.
    private @Nullable CompletableFuture<List<InetAddress>> lookup;

    /** Finds a name's addresses, and may block. */
    interface Resolver {
        InetAddress[] resolve(String host) throws UnknownHostException;
    }

    HostAddresses(String host) {
        this(host, InetAddress::getAllByName, TIMEOUT);
    }

    HostAddresses(String host, Resolver resolver, Duration timeout) {
        this.host = host;
        this.resolver = resolver;
        this.timeout = timeout;
    }

    /** The addresses in the order in which to try them. Fails if there are none, or the system does not say in time. */
    synchronized CompletableFuture<List<InetAddress>> resolve() {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        if (literal != null) {
            return CompletableFuture.completedFuture(List.of(literal));
        }
        if (lookup == null || lookup.isDone()) {
            var started = new CompletableFuture<List<InetAddress>>();
            lookup = started;
            THREADS.execute(() -> lookUp(started));
        }
        return lookup.copy().orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Puts an address that took a connection first from now on, so that a dead one costs its timeout only once. */
    void prefer(InetAddress address) {
        reached = address;
    }

    private void lookUp(CompletableFuture<List<InetAddress>> result) {
        try {
            InetAddress[] found = resolver.resolve(host);
            InetAddress first = reached;
            result.complete(Stream.of(found)
                    .sorted(Comparator.comparing(address -> !address.equals(first)))
                    .limit(MAX_ADDRESSES)
                    .toList());
        } catch (UnknownHostException | RuntimeException e) {
            result.completeExceptionally(e);
        }
    }
}
