package dev.sluice.web;

import static dev.sluice.web.Caller.file;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.engine.job.Code;
import dev.sluice.testing.SampleFiles;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Callers that stay for long, send slowly, do not read or hang up, under a heap of 256 MB. */
class SlowCallersIT {
    private static final String GET = "GET %s HTTP/1.1\nHost: localhost\n\n";
    private static final int LONG_PAGE = 30_000_000;

    @TempDir
    static Path folder;

    private static SmallHeap service;
    private static Caller caller;

    private final List<Socket> sockets = new ArrayList<>();

    @BeforeAll
    static void serve() throws IOException {
        SampleFiles.write(
                folder, "pages/long.html", "{#for i in 1000}{#for j in 30}" + "x".repeat(1_000) + "{/for}{/for}");
        service = new SmallHeap(folder, "", "");
        caller = service.caller;
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @AfterEach
    void allIsGivenBack() throws IOException {
        hangUp();
        service.assertAllIsGivenBack();
    }

    @Test
    void callersThatHangUpLeaveNothingInTheLog() throws IOException {
        String job = caller.open("local:");
        String log = service.process.log();
        for (int i = 0; i < 100; i++) {
            connect(GET.formatted(job + "?wait=5m"));
            connect("PUT %s HTTP/1.1\nHost: localhost\nContent-Length: 9\n\nhalf".formatted(file(job, "a")));
            connect("PATCH %s HTTP/1.1\nHost: localhost\nContent-Length: 9\n\n{".formatted(job));
            assertThat(statusOf(connect(GET.formatted(job + "/events")))).isEqualTo(200);
        }

        hangUp();
        caller.get(job + "?wait=1s").expect(200);

        assertThat(service.process.log().lines().count()).isEqualTo(log.lines().count());
    }

    @Test
    @Tag("slow")
    void streamsAreBoundedAndLeaveRoomForOthers() throws IOException {
        String job = caller.open("local:");

        while (sockets.size() < 10_000 && statusOf(connect(GET.formatted(job + "/events"))) == 200) {}

        assertThat(sockets).hasSizeBetween(2_000, 5_000);
        assertThat(caller.get(job + "?wait=5m").problem(Code.valueOf("SERVER_BUSY")))
                .contains("following or waiting");
        caller.put(Caller.REMOTES + "/local/files/a?wait=5m", "kept").expect(202);
        caller.get("/pages/long").expect(200);
    }

    @Test
    void sendersThatStallHoldLittleOfWhatTheyAnnouncedOrSent() throws IOException {
        String job = caller.open("local:");
        for (int i = 0; i < 100; i++) {
            connect("POST %s/files HTTP/1.1\nHost: localhost\nContent-Length: 16000000\n\n[".formatted(job))
                    .getOutputStream()
                    .write(" ".repeat(3 << 20).getBytes(UTF_8));
        }

        await().atMost(Duration.ofSeconds(30)).until(service::reserved, bytes -> bytes < 100 * (64 << 10));
        caller.get("/pages/long").expect(200);
    }

    @Test
    void callersThatDoNotReadAreCutOffWhenOthersLackMemory() throws IOException {
        // Their pages together are larger than the heap.
        for (int i = 0; i < 10; i++) {
            assertThat(statusOf(connect(GET.formatted("/pages/long")))).isIn(200, 503);
        }

        service.assertServesAPut();
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> caller.get("/pages/long").status() == 200);
        assertThat(sockets.getFirst().getInputStream().readNBytes(LONG_PAGE).length)
                .isLessThan(LONG_PAGE);
    }

    private Socket connect(String request) throws IOException {
        sockets.add(caller.connect(request));
        return sockets.getLast();
    }

    private static int statusOf(Socket socket) throws IOException {
        String line = new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8);
        return Integer.parseInt(line.substring(line.indexOf(' ') + 1));
    }

    /** Every other connection is reset. */
    private void hangUp() throws IOException {
        while (!sockets.isEmpty()) {
            Socket socket = sockets.removeLast();
            socket.setSoLinger(sockets.size() / 4 % 2 == 0, 0);
            socket.close();
        }
    }
}
