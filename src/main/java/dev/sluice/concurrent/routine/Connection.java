package dev.sluice.concurrent.routine;

import dev.sluice.concurrent.reactor.Reactor;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetSocket;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An accepted TCP connection, to be given to one routine. It stops reading while that routine lags behind. */
public final class Connection implements AutoCloseable {
    private static final int MAX_UNREAD_BYTES = 256 * 1024;

    final Reactor reactor;
    private final NetSocket socket;

    // The socket's handlers and its routine's steps all run on one event loop, so none of this needs a lock.
    private final ArrayDeque<Buffer> unread = new ArrayDeque<>();
    private final List<Runnable> readers = new ArrayList<>();
    private final List<Runnable> writers = new ArrayList<>();
    private int unreadBytes;
    private boolean paused;
    private boolean inputEnded;
    private boolean closed;

    Connection(Reactor reactor, NetSocket socket) {
        this.reactor = reactor;
        this.socket = socket;
        socket.handler(this::received);
        socket.drainHandler(_ -> wake(writers));
        socket.exceptionHandler(_ -> close());
        socket.endHandler(_ -> {
            inputEnded = true;
            wake(readers);
        });
        socket.closeHandler(_ -> {
            closed = true;
            wake(writers);
        });
    }

    /** Whether the connection is closed and all that came over it has been read. For its routine's steps only. */
    public boolean ended() {
        return inputEnded && unread.isEmpty();
    }

    /** Closes the connection once what was written has been sent. Safe from any thread. */
    @Override
    public void close() {
        var _ = socket.close();
    }

    @Nullable
    Buffer poll() {
        Buffer bytes = unread.poll();
        if (bytes != null) {
            unreadBytes -= bytes.length();
            if (paused && unread.isEmpty()) {
                paused = false;
                socket.resume();
            }
        }
        return bytes;
    }

    /** Queues the bytes, and says whether there is room for more. */
    boolean write(Buffer bytes) {
        var _ = socket.write(bytes);
        return closed || !socket.writeQueueFull();
    }

    void whenReadable(Runnable ready) {
        readers.add(ready);
    }

    void whenWritable(Runnable ready) {
        writers.add(ready);
    }

    private void received(Buffer bytes) {
        unread.add(bytes);
        unreadBytes += bytes.length();
        if (unreadBytes >= MAX_UNREAD_BYTES) {
            paused = true;
            socket.pause();
        }
        wake(readers);
    }

    private static void wake(List<Runnable> waiting) {
        waiting.forEach(Runnable::run);
        waiting.clear();
    }
}
