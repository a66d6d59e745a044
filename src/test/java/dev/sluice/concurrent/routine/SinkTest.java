package dev.sluice.concurrent.routine;

import static dev.sluice.concurrent.reactor.Fibers.await;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.concurrent.Loops;
import dev.sluice.concurrent.ManualTimers;
import dev.sluice.concurrent.flow.Flow;
import dev.sluice.testing.OnFiber;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(OnFiber.class)
class SinkTest {
    private static final String GET = "GET / HTTP/1.1\r\nHost: x\r\n\r\n";
    private static final String NO_CONTENT = "HTTP/1.1 204 No Content\r\n\r\n";

    private final Sink sink = Sink.start(Loops.TWO, 0, Duration.ZERO).join();

    @AfterEach
    void close() {
        sink.close().join();
    }

    @Test
    void manyKeptAliveConnectionsAreEachAnsweredEveryTime() throws Exception {
        try (var clients = Flow.failFast(50)) {
            for (int client = 0; client < 50; client++) {
                clients.add(() -> {
                    try (var socket = connect(sink)) {
                        for (int request = 0; request < 20; request++) {
                            send(socket, GET);
                            expect(socket, NO_CONTENT);
                        }
                    }
                });
            }
            clients.await();
        }
        assertThat(sink.requests()).isEqualTo(1_000);
    }

    @Test
    void pipelinedRequestsGetOneAnswerEachWhateverTheirBodiesLookLike() throws Exception {
        try (var socket = connect(sink)) {
            send(
                    socket,
                    "PUT /a HTTP/1.1\r\nContent-Length: " + GET.length() + "\r\n\r\n" + GET
                            + "POST /b HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n2\r\nde\r\n0\r\n\r\n"
                            + "PUT /c HTTP/1.1\r\nContent-Length: 8000000\r\n\r\n" + "x".repeat(8_000_000)
                            + "GET / HTTP/1.1\r\nConnection: close\r\n\r\n");

            assertThat(rest(socket))
                    .isEqualTo(NO_CONTENT.repeat(3) + "HTTP/1.1 204 No Content\r\nconnection: close\r\n\r\n");
        }
    }

    @Test
    void aClientThatExpectsToContinueIsToldTo() throws Exception {
        try (var socket = connect(sink)) {
            send(socket, "PUT / HTTP/1.1\r\nContent-Length: 2\r\nExpect: 100-continue\r\n\r\n");
            expect(socket, "HTTP/1.1 100 Continue\r\n\r\n");
            assertThat(sink.requests()).isZero();

            send(socket, "ok");

            expect(socket, NO_CONTENT);
        }
    }

    @Test
    void anHttp10ClientIsKeptAliveOnlyIfItAsks() throws Exception {
        try (var socket = connect(sink)) {
            send(socket, "GET / HTTP/1.0\r\nConnection: keep-alive\r\n\r\nGET / HTTP/1.0\r\n\r\n");

            assertThat(rest(socket)).containsSubsequence("204", "keep-alive", "204", "close");
        }
    }

    @Test
    void nonsenseGets400AndAClosedConnection() throws Exception {
        try (var socket = connect(sink)) {
            send(socket, "nonsense\r\n\r\n");

            assertThat(rest(socket)).startsWith("HTTP/1.1 400 Bad Request\r\n");
        }
    }

    @Test
    void theAnswerWaitsForTheLatency() throws Exception {
        var timers = new ManualTimers();
        Sink slow = await(Sink.start(Loops.TWO, 0, Duration.ofMillis(20), timers));
        try (var socket = connect(slow)) {
            send(socket, GET);
            Awaitility.await().until(() -> timers.pending() == 1);
            assertThat(socket.getInputStream().available()).isZero();

            timers.fireNext();

            expect(socket, NO_CONTENT);
            assertThat(timers.now()).hasMillis(20);
            await(slow.close());
            assertThat(rest(socket)).isEmpty();
        }
    }

    @Test
    void aPortThatIsTakenIsAnError() {
        assertThatThrownBy(() -> await(Sink.start(Loops.ONE, sink.port(), Duration.ZERO)))
                .hasCauseInstanceOf(BindException.class);
    }

    private static Socket connect(Sink to) throws IOException {
        var socket = new Socket(InetAddress.ofLiteral("127.0.0.1"), to.port());
        socket.setSoTimeout(30_000);
        return socket;
    }

    private static void send(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(US_ASCII));
    }

    private static void expect(Socket socket, String text) throws IOException {
        assertThat(socket.getInputStream().readNBytes(text.length()))
                .asString(US_ASCII)
                .isEqualTo(text);
    }

    private static String rest(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), US_ASCII);
    }
}
