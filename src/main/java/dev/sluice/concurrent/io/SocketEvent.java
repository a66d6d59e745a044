package dev.sluice.concurrent.io;

import io.vertx.core.buffer.Buffer;
import java.util.Optional;

/** What a {@link Controller} tells its parent. */
public sealed interface SocketEvent {
    /** Bytes have come in. A stream has no messages: these may be part of one write, or several. */
    record Read(Buffer bytes) implements SocketEvent {}

    /** This many more bytes have been written. */
    record Written(long count) implements SocketEvent {}

    /** The socket is closed, with the error if there was one. Always the last event. */
    record Closed(Optional<Throwable> error) implements SocketEvent {}
}
