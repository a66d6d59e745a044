package dev.sluice.engine.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.engine.background.BackgroundTask;
import dev.sluice.remote.Failure;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Capability;
import dev.sluice.testing.PartFixture;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class OutboxSenderTest extends PartFixture {
    private final List<String> posted = new CopyOnWriteArrayList<>();
    private volatile boolean accepts;

    private final class Hooks extends Remote implements Capability.Webhooks {
        Hooks() {
            super(remote.settings());
        }

        @Override
        public Result<Integer> post(String path, String eventId, byte[] json, Lane lane) {
            posted.add(eventId);
            return accepts ? new Result.Ok<>(204) : new Result.Failed<>(new Failure.Retryable("HTTP 500"));
        }

        @Override
        public Result<String> check(Lane lane) {
            return new Result.Ok<>("hooks");
        }
    }

    @Test
    void aWebhookIsTriedAgainWhenItsBackoffIsOverUntilItIsAccepted() throws InterruptedException {
        OutboxSender sender = senderWithOneWebhook();
        sender.step();

        Duration backoff = sender.step();
        assertThat(backoff).isBetween(Duration.ofMillis(250), Duration.ofMillis(500));
        assertThat(posted).hasSize(1);

        accepts = true;
        clock.advance(backoff);
        sender.step();
        assertThat(sender.step()).isEqualTo(BackgroundTask.UNTIL_WOKEN);
        assertThat(posted).containsExactly(posted.getFirst(), posted.getFirst());
    }

    @Test
    void aWebhookIsGivenUpAfterAboutThreeDays() throws InterruptedException {
        Instant start = clock.instant();
        OutboxSender sender = senderWithOneWebhook();

        for (Duration wait = sender.step(); !wait.equals(BackgroundTask.UNTIL_WOKEN); wait = sender.step()) {
            clock.advance(wait);
        }

        assertThat(Duration.between(start, clock.instant())).isBetween(Duration.ofDays(2), Duration.ofDays(4));
    }

    private OutboxSender senderWithOneWebhook() {
        store.jobs().doneAdding(create("{'to': 'mem:', 'notify': {'to': 'mem:done'}}"));
        return new OutboxSender(store.outbox(), lease, new Hooks(), clock);
    }
}
