package dev.sluice.concurrent.io;

/**
 * Hears what happens to one socket, in order, on the selector's thread, so it must not block. A {@link Controller} takes
 * the events off that thread.
 */
public interface Listener {
    /** Bytes have come in. The array is the listener's to keep. */
    void onRead(byte[] bytes);

    /** One write, of this many bytes, has gone to the operating system, and its room in the queue is free. */
    default void onWrite(int count) {}

    /** The socket has failed, or this listener has thrown. Told at most once; the socket then closes. */
    default void onError(Throwable error) {}

    /** The socket is closed, from either end. Always the last event. */
    default void onClose() {}
}
