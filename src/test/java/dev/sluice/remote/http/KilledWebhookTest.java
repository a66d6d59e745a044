package dev.sluice.remote.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.EngineProcess;
import dev.sluice.remote.settings.Secret;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.RunningEngine;
import dev.sluice.testing.SampleFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KilledWebhookTest {
    @Test
    void aKillAfterTheLastFileLosesNeitherTheWebhookNorItsId(@TempDir Path folder) throws Exception {
        SampleFiles.make(folder.resolve("src"), 3);
        try (var partner = Receiver.start();
                var hooks = Receiver.start()) {
            hooks.script(request -> switch (request.number()) {
                case 1 -> Answer.neverAnswer();
                case 2 -> Answer.status(500);
                default -> Answer.usual();
            });
            String settings = """
                    remotes:
                      src: {type: file, path: src}
                      partner: {type: http, url: "%s"}
                      hooks: {type: http, url: "%s", webhook-secret: sesame}
                    """.formatted(partner.url(), hooks.url());
            String job = "{'from': 'src:', 'to': 'partner:', 'notify': {'to': 'hooks:done'}}";

            try (var killed = new EngineProcess(folder, settings, job)) {
                killed.await(() -> hooks.open() == 1);
            }
            try (var _ = RunningEngine.start(folder, settings)) {
                hooks.awaitStored(1);
            }

            Receiver.Stored event = hooks.stored("done");
            String id = event.request().header("webhook-id");
            long sentAt = Long.parseLong(event.request().header("webhook-timestamp"));
            assertThat(event.text()).contains("\"succeeded\"");
            assertThat(hooks.requests())
                    .extracting(it -> it.header("webhook-id"))
                    .containsExactly(id, id, id);
            assertThat(event.request().header("webhook-signature"))
                    .isEqualTo(new WebhookKey(new Secret("sesame"))
                            .sign(id, sentAt, event.body().getBytes()));
            assertThat(partner.arrivals()).hasSize(3);
        }
    }
}
