package dev.sluice.remote.s3;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicLong;

/** Passes connections on to a port on loopback, and counts the bytes that go there. */
final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final AtomicLong sent = new AtomicLong();

    Relay(int port) throws IOException {
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    var server = new Socket(InetAddress.getLoopbackAddress(), port);
                    Thread.startVirtualThread(() -> pump(client, server, sent));
                    Thread.startVirtualThread(() -> pump(server, client, new AtomicLong()));
                }
            } catch (IOException _) {
                // The relay was closed.
            }
        });
    }

    String url() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    long sent() {
        return sent.get();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private static void pump(Socket from, Socket to, AtomicLong count) {
        var chunk = new byte[128 << 10];
        try (from;
                to) {
            for (int length; (length = from.getInputStream().read(chunk)) >= 0; ) {
                count.addAndGet(length);
                to.getOutputStream().write(chunk, 0, length);
            }
        } catch (IOException _) {
            // One side has gone, and now so has the other.
        }
    }
}
