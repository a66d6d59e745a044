package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;

/** An HTTP server on loopback whose answers are written byte by byte, for those that {@link Receiver} cannot give. */
public final class RawServer implements AutoCloseable {
    private final ServerSocket listener;
    private final Script script;
    private final List<Socket> connections = new CopyOnWriteArrayList<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();

    /** Answers one request, whose body has been read. */
    public interface Script {
        void answer(String requestLine, Output out) throws IOException, InterruptedException;
    }

    /** One connection's way back. */
    public record Output(OutputStream stream) {
        /** Sends text, with each line ending as HTTP wants. */
        public void send(String text) throws IOException {
            stream.write(text.replace("\n", "\r\n").getBytes(ISO_8859_1));
        }

        /** Sends a text this often, 20 ms apart. It throws once the client has left. */
        public void trickle(String text, int times) throws IOException, InterruptedException {
            for (int i = 0; i < times; i++) {
                send(text);
                Thread.sleep(20);
            }
        }
    }

    /** Listens on a free port of 127.0.0.1. */
    public RawServer(Script script) throws IOException {
        this.script = script;
        listener = new ServerSocket(0, 50, InetAddress.ofLiteral("127.0.0.1"));
        Thread.startVirtualThread(this::accept);
    }

    /** The root, without a closing slash. */
    public String url() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    /** The first line of each request that came whole. */
    public List<String> requests() {
        return List.copyOf(requests);
    }

    /** How many connections there have been. */
    public int connections() {
        return connections.size();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket connection : connections) {
            connection.close();
        }
    }

    private void accept() {
        try {
            while (true) {
                Socket connection = listener.accept();
                connections.add(connection);
                Thread.startVirtualThread(() -> serve(connection));
            }
        } catch (IOException _) {
            // It has been closed.
        }
    }

    private void serve(Socket connection) {
        try (connection) {
            connection.setTcpNoDelay(true);
            var in = new BufferedReader(new InputStreamReader(connection.getInputStream(), ISO_8859_1));
            for (String first = in.readLine(); first != null; first = in.readLine()) {
                long length = 0;
                for (String line = in.readLine(); line != null && !line.isEmpty(); line = in.readLine()) {
                    if (line.toLowerCase(Locale.ROOT).startsWith("content-length:")) {
                        length = Long.parseLong(line.split(":", 2)[1].strip());
                    }
                }
                if (in.skip(length) == length) {
                    requests.add(first);
                    script.answer(first, new Output(connection.getOutputStream()));
                }
            }
        } catch (IOException | InterruptedException _) {
            // The client has left.
        }
    }
}
