package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobState;
import dev.sluice.remote.Bench;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that talk to a service, against the packaged one. */
class ClientIT {
    private static final String TOKEN = "client-test-token";

    @TempDir
    static Path folder;

    private static Receiver receiver;
    private static SluiceProcess service;

    @BeforeAll
    static void start() throws IOException {
        receiver = Receiver.start();
        Files.createDirectory(folder.resolve("source"));
        service = SluiceProcess.serve(folder, """
                token: %s
                limits: { max-body-size: 1M }
                remotes:
                  source: { type: file, path: source }
                  partner: { type: http, url: "%s" }
                """.formatted(TOKEN, receiver.url()));
    }

    @AfterEach
    void reset() {
        receiver.script(_ -> Answer.usual()).release();
    }

    @AfterAll
    static void stop() {
        service.close();
        receiver.close();
    }

    private static Invocation sluice(Object... arguments) {
        return Invocation.with(folder, Map.of("SLUICE_TOKEN", TOKEN, "SLUICE_SERVER", service.url()), "", arguments);
    }

    @Test
    void localFilesGoThroughTheServiceAndOneThatItRefusesFails() throws IOException {
        Path local = folder.resolve("names");
        for (String name : Bench.HARD_NAMES) {
            SampleFiles.write(local, name, name);
        }
        SampleFiles.write(local, "empty.json", "");
        Map<String, String> files = SampleFiles.in(local);
        SampleFiles.write(local, "left.tmp", "out");
        SampleFiles.write(local, "large", "x".repeat(1 + (1 << 20)));
        Path failed = folder.resolve("failed.txt");

        Invocation run = sluice(
                "upload",
                local,
                "partner:names",
                "--server",
                service.url(),
                "--exclude",
                "*.tmp",
                "--failed-to",
                failed);

        assertThat(run.exited(1).err())
                .contains("failed   large: HTTP 413", "1 failed")
                .doesNotContain(TOKEN);
        assertThat(failed).hasContent("large");
        assertThat(SampleFiles.received(receiver, "names/")).isEqualTo(files);
        assertThat(receiver.stored("names/empty.json").contentType()).startsWith("application/json");
    }

    @Test
    void anInterruptedHandOverGoesOnWithTheSameJob() throws IOException {
        Map<String, String> files = SampleFiles.make(folder.resolve("slow"), 100);
        try (var first = SluiceProcess.start(
                folder,
                Map.of("SLUICE_TOKEN", TOKEN),
                "upload",
                "slow",
                "partner:slow",
                "--server",
                service.url(),
                "--max-bytes-per-second",
                "100")) {
            receiver.await(
                    "a file", () -> !SampleFiles.received(receiver, "slow/").isEmpty());
            assertThat(first.stop()).isEqualTo(143);
        }

        Job job = sluice("upload", folder.resolve("slow"), "partner:slow", "--server", service.url(), "--json")
                .exited(0)
                .job();

        assertThat(job.files().done()).isEqualTo(100);
        assertThat(SampleFiles.received(receiver, "slow/")).isEqualTo(files);
        assertThat(receiver.arrivals())
                .filteredOn(stored -> stored.path().startsWith("slow/"))
                .hasSize(100);
    }

    @Test
    void aFailedJobIsShownAndRetried() throws IOException {
        SampleFiles.write(folder, "source/retry/good", "good");
        SampleFiles.write(folder, "source/retry/bad\033[2J", "bad");
        receiver.script(request -> request.path().contains("bad") ? Answer.status(403) : Answer.usual());
        String id = sluice("upload", "source:retry", "partner:retry", "--server", service.url(), "--json")
                .exited(1)
                .job()
                .id();

        assertThat(sluice("jobs", "--state", "failed").exited(0).out())
                .containsPattern(id + " +failed +1/2 +1 .*partner:retry");
        assertThat(sluice("jobs", id).exited(0).out()).contains("failed   bad\\u001b[2J: HTTP 403");

        receiver.script(_ -> Answer.usual());
        sluice("retry", id).exited(0);
        Awaitility.await().until(() -> sluice("jobs", id, "--json").job().state() == JobState.SUCCEEDED);
    }

    @Test
    void aJobOutlivesTheCommandThatGaveUpOnItAndCanBeSteered() throws IOException {
        SampleFiles.write(folder, "source/steer/a", "a");
        receiver.script(_ -> Answer.status(507));
        Invocation run = sluice(
                "upload",
                "source:steer",
                "partner:steer",
                "--server",
                service.url(),
                "--give-up-after",
                "300ms",
                "--json");
        String id = run.exited(75).job().id();

        assertThat(run.err()).contains("HTTP 507", "The job goes on in the service");
        assertThat(sluice("pause", id).exited(0).out()).containsPattern(id + " +paused");
        assertThat(sluice("resume", id, "--json").exited(0).job().state()).isEqualTo(JobState.RUNNING);
        assertThat(sluice("cancel", id, "--json").exited(0).job().state()).isEqualTo(JobState.CANCELLED);
    }

    @Test
    void onlyTheFlagSendsAnUploadThroughTheService() throws IOException {
        SampleFiles.write(folder, "direct/a", "a");

        Job job = sluice("upload", folder.resolve("direct"), folder.resolve("copy"), "--json")
                .exited(0)
                .job();

        assertThat(folder.resolve("copy/a")).hasContent("a");
        sluice("jobs", job.id()).exited(2);
    }

    @Test
    void whatTheServiceRefusesIsExplained() {
        assertThat(Invocation.of(folder, "jobs", "--server", service.url())
                        .exited(2)
                        .err())
                .contains("SLUICE_TOKEN");
        assertThat(sluice("pause", "no/such?job").exited(2).err()).contains("no/such?job");
        assertThat(sluice("upload", "source:", "absent:", "--server", service.url())
                        .exited(2)
                        .err())
                .contains("There is no remote 'absent'");
    }

    @Test
    void aServiceThatIsAwayIsWorthAnotherTry() {
        String gone;
        try (var closed = Receiver.start()) {
            gone = closed.url();
        }

        assertThat(sluice("jobs", "--server", gone).exited(75).err()).contains("No service answers at " + gone);
    }
}
