package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.client.ServiceClient;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobJson;
import dev.sluice.engine.job.JobState;
import dev.sluice.engine.view.RemoteView;
import dev.sluice.testing.SluiceProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
    @TempDir
    Path folder;

    @Test
    void showsWhatItsTourSaysAndLeavesNothingBehind() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        var env = Map.of(
                "SLUICE_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + temporary, "SLUICE_TOKEN", "ignored");
        try (var demo = SluiceProcess.start(folder, env, "demo", "--port", "0").awaitListening()) {
            Awaitility.await()
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> demo.out().contains("Ctrl-C"));
            Map<String, String> jobs =
                    JobJson.read(demo.call("GET", "/jobs").body(), ServiceClient.JobPage.class).items().stream()
                            .collect(Collectors.toMap(job -> job.to().toString(), Job::id));

            assertThat(demo.finish(jobs.get("partner:invoices")).files().failed())
                    .isEqualTo(3);
            assertThat(demo.job(jobs.get("partner:photos")).state()).isEqualTo(JobState.RUNNING);
            demo.call("POST", "/jobs/" + jobs.get("partner:invoices") + "/retry");
            assertThat(demo.finish(jobs.get("partner:invoices")).state()).isEqualTo(JobState.SUCCEEDED);
            assertThat(JobJson.read(demo.call("GET", "/remotes/crowded").body(), RemoteView.class)
                            .workingLimit())
                    .isLessThan(8);
            assertThat(demo.call("GET", "/lab/github?users=red,green").body()).contains("red", "green");

            assertThat(demo.stop()).isEqualTo(143);
            assertThat(demo.log()).doesNotContain("ERROR", "Exception");
        }
        // Quarkus shares this empty folder among all its programs, and never removes it.
        Files.deleteIfExists(temporary.resolve("vertx-cache"));
        assertThat(temporary).isEmptyDirectory();
    }
}
