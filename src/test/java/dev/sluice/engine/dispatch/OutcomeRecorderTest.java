package dev.sluice.engine.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.job.JobState;
import dev.sluice.engine.queue.model.Claim;
import dev.sluice.testing.PartFixture;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutcomeRecorderTest extends PartFixture {
    @Test
    void outcomesWaitForEachOtherFor50MillisecondsUnlessHurried() {
        String job = jobOf("a", "b", "c");
        List<Claim> claims = claim();
        var recorder = new OutcomeRecorder(store.claims(), lease, clock);

        recorder.add(done(claims.get(0)));
        clock.advance(Duration.ofMillis(30));
        recorder.add(done(claims.get(1)));
        assertThat(recorder.step()).isEqualTo(Duration.ofMillis(20));
        assertThat(job(job).files().done()).isZero();

        clock.advance(Duration.ofMillis(20));
        recorder.step();
        assertThat(job(job).files().done()).isEqualTo(2);

        recorder.add(done(claims.get(2)));
        recorder.hurry();
        recorder.step();
        assertThat(job(job).state()).isEqualTo(JobState.SUCCEEDED);
    }
}
