package dev.sluice.concurrent.routine;

import dev.sluice.concurrent.reactor.Reactor;
import dev.sluice.concurrent.reactor.Timers;
import io.vertx.core.Vertx;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;

/**
 * An HTTP/1.1 server on 127.0.0.1 that discards every request and answers 204: a destination for load tests. One routine
 * accepts, and one serves each connection.
 */
public final class Sink {
    private final Routines routines;
    private final Port port;
    private final LongAdder requests = new LongAdder();

    private Sink(Routines routines, Port port) {
        this.routines = routines;
        this.port = port;
    }

    /**
     * Starts a sink. The future fails if the port cannot be bound.
     *
     * @param port 0 for any free port
     * @param latency the least time from the end of a request to its answer; zero for none
     */
    public static CompletableFuture<Sink> start(Vertx vertx, int port, Duration latency) {
        return start(vertx, port, latency, Timers.SYSTEM);
    }

    static CompletableFuture<Sink> start(Vertx vertx, int port, Duration latency, Timers timers) {
        if (latency.isNegative()) {
            throw new IllegalArgumentException("The latency must be at least zero, not " + latency);
        }
        var address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port);
        var routines = Routines.on(vertx, Runtime.getRuntime().availableProcessors(), timers);
        return routines.listen(address).thenApply(bound -> {
            var sink = new Sink(routines, bound);
            var _ = routines.<Duration, Boolean>go(latency, sink::accept);
            return sink;
        });
    }

    /** The port that the sink listens on. */
    public int port() {
        return port.number();
    }

    /** How many whole requests have come in. */
    public long requests() {
        return requests.sum();
    }

    /** Stops listening and drops every connection. */
    public CompletableFuture<?> close() {
        routines.close();
        return port.close();
    }

    private void accept(Routine<Duration, Boolean> acceptor) {
        for (Connection next = acceptor.accept(port); next != null; next = acceptor.accept(port)) {
            var exchange = new SinkExchange(acceptor.state(), requests);
            Reactor reactor = next.reactor;
            var _ = routines.<SinkExchange, Boolean>go(exchange, next, exchange::step)
                    .whenComplete((_, _) -> reactor.later(exchange::release));
        }
    }
}
