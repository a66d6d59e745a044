package dev.sluice.concurrent.routine;

import dev.sluice.concurrent.reactor.Reactor;
import dev.sluice.concurrent.reactor.Timers;
import io.vertx.core.buffer.Buffer;
import java.io.EOFException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A state and a {@link Step}, which is called once in each tick until it finishes the routine. Use it only within that
 * step. No method here waits: those that cannot go on put off the next step until they can.
 *
 * @param <S> the state
 * @param <R> the result
 */
public final class Routine<S, R extends @Nullable Object> {
    final CompletableFuture<R> result = new CompletableFuture<>();
    private final Reactor reactor;
    private final Timers timers;
    private final Step<S, R> step;
    private final @Nullable Connection connection;
    /** What must happen before the next step. The step under way counts as one. */
    private final AtomicInteger waits = new AtomicInteger(1);

    private S state;
    private @Nullable Runnable ending;
    private volatile @Nullable CompletableFuture<?> timer;

    Routine(Reactor reactor, Timers timers, S state, Step<S, R> step, @Nullable Connection connection) {
        this.reactor = reactor;
        this.timers = timers;
        this.state = state;
        this.step = step;
        this.connection = connection;
    }

    /** The state, as last updated. */
    public S state() {
        return state;
    }

    /** Replaces the state. */
    public void update(S state) {
        this.state = state;
    }

    /** The reactor that steps this routine. */
    public Reactor reactor() {
        return reactor;
    }

    /** Puts off the next step by at least this long. */
    public void sleep(Duration time) {
        CompletableFuture<?> started = timers.after(time);
        timer = started;
        waits.incrementAndGet();
        var _ = started.thenRun(this::ready);
    }

    /** Makes this step the last, and gives the routine its result. */
    public void finish(R value) {
        ending = () -> result.complete(value);
    }

    /**
     * The port's next connection. If there is none: null, and the next step waits for one. Once the port is closed, a
     * routine that does not finish in this step ends with an {@link EOFException}.
     */
    public @Nullable Connection accept(Port port) {
        Connection accepted = port.poll();
        if (accepted == null && port.closed()) {
            endOfInput("The port is closed");
        } else if (accepted == null) {
            waits.incrementAndGet();
            port.whenReady(this::ready);
        }
        return accepted;
    }

    /**
     * The next bytes from the routine's connection. If there are none: null, and the next step waits for some. Once the
     * connection has {@linkplain Connection#ended ended}, a routine that does not finish in this step ends with an
     * {@link EOFException}.
     */
    public @Nullable Buffer read() {
        Connection own = connection();
        Buffer bytes = own.poll();
        if (bytes == null && own.ended()) {
            endOfInput("The connection is closed");
        } else if (bytes == null) {
            waits.incrementAndGet();
            own.whenReadable(this::ready);
        }
        return bytes;
    }

    /** Writes to the routine's connection. If the peer has fallen behind, the next step waits for it to catch up. */
    public void write(Buffer bytes) {
        Connection own = connection();
        if (!own.write(bytes)) {
            waits.incrementAndGet();
            own.whenWritable(this::ready);
        }
    }

    /** The connection that the routine was started with. */
    public Connection connection() {
        if (connection == null) {
            throw new IllegalStateException(
                    "This routine has no connection: start it with go(state, connection, step)");
        }
        return connection;
    }

    /** One thing that the next step waited for has happened. */
    void ready() {
        if (waits.decrementAndGet() == 0) {
            reactor.later(this::takeStep);
        }
    }

    /** Frees what the routine holds, however it ended. */
    void release() {
        CompletableFuture<?> sleeping = timer;
        if (sleeping != null) {
            sleeping.cancel(false);
        }
        if (connection != null) {
            connection.close();
        }
    }

    private void takeStep() {
        if (result.isDone()) {
            return;
        }
        waits.set(1);
        try {
            step.take(this);
        } catch (Throwable failure) {
            result.completeExceptionally(failure);
            return;
        }
        if (ending == null) {
            ready();
        } else {
            ending.run();
        }
    }

    private void endOfInput(String why) {
        if (ending == null) {
            ending = () -> result.completeExceptionally(new EOFException(why));
        }
    }
}
