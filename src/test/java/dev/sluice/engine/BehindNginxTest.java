package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.engine.job.JobState;
import dev.sluice.testing.Nginx;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.RunningEngine;
import dev.sluice.testing.SampleFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A destination behind a real gateway, which answers for it while it is stopped. */
@Tag("servers")
class BehindNginxTest {
    /** {@code -Doutage=PT3M} runs it at full length. Four attempts of a file are otherwise spent in a third of a second. */
    private static final Duration OUTAGE = Duration.parse(System.getProperty("outage", "PT2S"));

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void aJobOf2000FilesLosesNoneToAStopOfTheDestination(@TempDir Path folder) throws Exception {
        Map<String, String> files = SampleFiles.make(folder.resolve("src"), 2000);
        Receiver before = Receiver.start().latency(Duration.ofMillis(5));
        try (var nginx = Nginx.start(folder, "location / { proxy_pass %s; }".formatted(before.url()));
                var sluice = RunningEngine.start(folder, """
                        remotes:
                          src: {type: file, path: src}
                          partner: {type: http, url: "%s", max-attempts: 4}
                        """.formatted(nginx.url()))) {
            String job = sluice.create("{'from': 'src:', 'to': 'partner:'}");
            before.awaitStored(500);
            before.close();

            assertThat(sluice.until(job, now -> now.reason() != null).reason()).contains("Waiting", "502 Bad Gateway");
            await().during(OUTAGE)
                    .atMost(OUTAGE.plusSeconds(30))
                    .until(() -> sluice.jobs().get(job).files().failed() == 0);

            try (Receiver after = Receiver.start(before.port())) {
                assertThat(sluice.finish(job).state()).isEqualTo(JobState.SUCCEEDED);
                var arrived = new HashMap<>(SampleFiles.received(before, ""));
                arrived.putAll(SampleFiles.received(after, ""));
                assertThat(arrived).isEqualTo(files);
            }
        }
    }
}
