package dev.sluice.remote.s3;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** Passes connections on to a port on loopback, and counts the bytes that go there and come back. */
final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong received = new AtomicLong();
    private volatile long maxReceived = Long.MAX_VALUE;
    private volatile long damaged = -1;

    Relay(int port) throws IOException {
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    var server = new Socket(InetAddress.getLoopbackAddress(), port);
                    Thread.startVirtualThread(() -> pump(client, server, sent, () -> Long.MAX_VALUE, () -> damaged));
                    Thread.startVirtualThread(() -> pump(server, client, received, () -> maxReceived, () -> -1));
                }
            } catch (IOException _) {
                // The relay was closed.
            }
        });
    }

    String url() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    long received() {
        return received.get();
    }

    /** Past this many bytes in all, a connection passes nothing more back until its client has left. */
    void stallAt(long bytes) {
        maxReceived = bytes;
    }

    /** Changes one byte of those that go there, counted from the first. */
    void damageAt(long offset) {
        damaged = offset;
    }

    long sent() {
        return sent.get();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private static void pump(Socket from, Socket to, AtomicLong count, LongSupplier max, LongSupplier damaged) {
        var chunk = new byte[128 << 10];
        try (from;
                to) {
            for (int length; (length = from.getInputStream().read(chunk)) >= 0; ) {
                long offset = damaged.getAsLong() - count.get();
                if (offset >= 0 && offset < length) {
                    chunk[(int) offset] ^= 1;
                }
                if (count.addAndGet(length) > max.getAsLong()) {
                    await().atMost(Duration.ofMinutes(2)).until(to::isClosed);
                }
                to.getOutputStream().write(chunk, 0, length);
            }
        } catch (IOException _) {
            // One side has gone, and now so has the other.
        }
    }
}
