package dev.sluice.engine.outage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.engine.queue.model.LaneId;
import dev.sluice.remote.settings.RemoteLimits;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class CircuitBreakerTest {
    private static final LaneId LANE = new LaneId(1, "partner", null);

    @Test
    void anOutageThatNoLaneWaitsForIsForgottenUnlessTheStoreKeepsTheLanesFromProbing() {
        CircuitBreaker stalled = opened();
        stalled.claimBegan();
        CircuitBreaker failing = opened();
        CircuitBreaker unwatched = opened();

        await().atMost(Duration.ofSeconds(30)).until(() -> {
            failing.claimBegan();
            failing.claimEnded(Duration.ofSeconds(1));
            return !unwatched.isOpen();
        });

        assertThat(stalled.isOpen()).isTrue();
        assertThat(failing.isOpen()).isTrue();
        stalled.claimEnded(Duration.ZERO);
    }

    private static CircuitBreaker opened() {
        var breaker = new CircuitBreaker(RemoteLimits.DEFAULT, () -> false, _ -> {});
        var _ = breaker.failed(new Fault(LANE, "a", Fault.Kind.GONE, "gone", true, true, System.nanoTime()));
        assertThat(breaker.isOpen()).isTrue();
        return breaker;
    }
}
