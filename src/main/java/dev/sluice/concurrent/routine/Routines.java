package dev.sluice.concurrent.routine;

import dev.sluice.concurrent.reactor.Reactor;
import dev.sluice.concurrent.reactor.Timers;
import io.vertx.core.Vertx;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Deals routines out to several reactors, each of which gives every routine that is ready one step a tick. Safe from any
 * thread. Cancelling a routine's future ends the routine before its next step.
 */
public final class Routines implements AutoCloseable {
    private final Vertx vertx;
    private final Timers timers;
    private final List<Reactor> reactors;
    private final AtomicInteger dealt = new AtomicInteger();
    private final Set<Routine<?, ?>> live = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    private Routines(Vertx vertx, int reactors, Timers timers) {
        if (reactors < 1) {
            throw new IllegalArgumentException("Routines need at least 1 reactor, not " + reactors);
        }
        this.vertx = vertx;
        this.timers = timers;
        this.reactors =
                Stream.generate(() -> Reactor.onNextLoop(vertx)).limit(reactors).toList();
    }

    /** Routines on one reactor for each processor. */
    public static Routines on(Vertx vertx) {
        return on(vertx, Runtime.getRuntime().availableProcessors(), Timers.SYSTEM);
    }

    /** Routines on this many reactors, which sleep by these timers. */
    public static Routines on(Vertx vertx, int reactors, Timers timers) {
        return new Routines(vertx, reactors, timers);
    }

    /** Starts a routine in the next tick of the next reactor. */
    public <S, R extends @Nullable Object> CompletableFuture<R> go(S state, Step<S, R> step) {
        Routine<S, R> routine = enter(reactors.get(deal()), state, step, null);
        routine.ready();
        return routine.result;
    }

    /** Starts a routine that reads and writes a connection, on that connection's reactor. Its end closes the connection. */
    public <S, R extends @Nullable Object> CompletableFuture<R> go(S state, Connection connection, Step<S, R> step) {
        Routine<S, R> routine = enter(connection.reactor, state, step, connection);
        routine.ready();
        return routine.result;
    }

    /** Starts a routine for each state. Those on one reactor start in the same tick, so none has a head start. */
    public <S, R extends @Nullable Object> List<CompletableFuture<R>> goAll(List<S> states, Step<S, R> step) {
        List<List<Routine<S, R>>> hands = new ArrayList<>();
        reactors.forEach(_ -> hands.add(new ArrayList<>()));
        List<CompletableFuture<R>> results = new ArrayList<>(states.size());
        for (S state : states) {
            int index = deal();
            Routine<S, R> routine = enter(reactors.get(index), state, step, null);
            hands.get(index).add(routine);
            results.add(routine.result);
        }
        for (int index = 0; index < hands.size(); index++) {
            List<Routine<S, R>> hand = hands.get(index);
            reactors.get(index).later(() -> hand.forEach(Routine::ready));
        }
        return results;
    }

    /** Listens for TCP connections, which it spreads over the reactors. Port 0 means any. The caller closes the port. */
    public CompletableFuture<Port> listen(InetSocketAddress address) {
        return Port.open(vertx, reactors, address);
    }

    /** Cancels every routine, present and future. */
    @Override
    public void close() {
        closed = true;
        live.forEach(routine -> routine.result.cancel(false));
    }

    private int deal() {
        return Math.floorMod(dealt.getAndIncrement(), reactors.size());
    }

    private <S, R extends @Nullable Object> Routine<S, R> enter(
            Reactor reactor, S state, Step<S, R> step, @Nullable Connection connection) {
        var routine = new Routine<S, R>(reactor, timers, state, step, connection);
        live.add(routine);
        var _ = routine.result.whenComplete((_, _) -> {
            live.remove(routine);
            routine.release();
        });
        if (closed) {
            routine.result.cancel(false);
        }
        return routine;
    }
}
