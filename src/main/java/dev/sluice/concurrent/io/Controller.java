package dev.sluice.concurrent.io;

import dev.sluice.concurrent.io.SocketEvent.Closed;
import dev.sluice.concurrent.io.SocketEvent.Read;
import dev.sluice.concurrent.io.SocketEvent.Written;
import io.vertx.core.buffer.Buffer;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An actor's child that owns a socket. It passes the socket's events to its parent in order, stops reading while the
 * parent lags behind, and closes the socket when it is stopped or the parent ends. Safe from any thread.
 */
public final class Controller {
    private static final int MAX_UNDELIVERED = 16;

    private final Socket socket;
    private final ArrayDeque<SocketEvent> undelivered = new ArrayDeque<>(2);
    private boolean paused;

    private Controller(Socket socket) {
        this.socket = socket;
    }

    /**
     * Adds a socket to its selector on behalf of an actor.
     *
     * @param toMessage turns an event into one of the parent's messages, on the parent's fiber
     */
    public static <M> Controller spawn(Actor<M> parent, Socket socket, Function<SocketEvent, M> toMessage) {
        var controller = new Controller(socket);
        socket.add(controller.new Relay(() -> parent.post(() -> toMessage.apply(controller.take()))));
        parent.adopt(new Actor.Child(controller::stop, socket.closed()));
        return controller;
    }

    /** As {@link Selector#write}: false if the queue is full, until a {@link Written} makes room. */
    public boolean write(byte[] bytes) {
        return socket.write(bytes);
    }

    /** As {@link Selector#send}. An actor that is parked here reads nothing, so its peer must not wait on it likewise. */
    public void send(byte[] bytes) throws InterruptedException, ClosedChannelException {
        socket.selector.send(socket, bytes);
    }

    /** Closes the socket, as {@link Selector#remove} does. The parent gets {@link Closed}. */
    public void stop() {
        var _ = socket.remove();
    }

    /** False if the event was merged into one that is already on its way. */
    private synchronized boolean hold(SocketEvent event) {
        if (event instanceof Written(long more) && undelivered.peekLast() instanceof Written(long earlier)) {
            undelivered.removeLast();
            undelivered.add(new Written(earlier + more));
            return false;
        }
        undelivered.add(event);
        if (!paused && undelivered.size() >= MAX_UNDELIVERED) {
            paused = true;
            socket.setReading(false);
        }
        return true;
    }

    private synchronized SocketEvent take() {
        SocketEvent event = undelivered.remove();
        if (paused && undelivered.isEmpty()) {
            paused = false;
            socket.setReading(true);
        }
        return event;
    }

    private final class Relay implements Listener {
        private final Runnable notifyParent;
        private @Nullable Throwable error;

        Relay(Runnable notifyParent) {
            this.notifyParent = notifyParent;
        }

        @Override
        public void onRead(byte[] bytes) {
            relay(new Read(Buffer.buffer(bytes)));
        }

        @Override
        public void onWrite(int count) {
            relay(new Written(count));
        }

        @Override
        public void onError(Throwable thrown) {
            error = thrown;
        }

        @Override
        public void onClose() {
            relay(new Closed(Optional.ofNullable(error)));
        }

        private void relay(SocketEvent event) {
            if (hold(event)) {
                notifyParent.run();
            }
        }
    }
}
