package dev.sluice.engine.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.Failure;
import dev.sluice.remote.Result;
import dev.sluice.remote.limit.Permit;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.testing.OnFiber;
import dev.sluice.testing.PartFixture;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(OnFiber.class)
class RemoteStateSyncTest extends PartFixture {
    @Test
    void anOverrideReachesTheThrottleAndItsEndRestoresTheSetting() {
        var sync = new RemoteStateSync(store.remotes(), sources.remotes(), () -> {});

        store.remotes().override("mem", 3);
        sync.step();
        assertThat(remote.throttle().maxParallel()).isEqualTo(3);

        store.remotes().override("mem", null);
        sync.step();
        assertThat(remote.throttle().maxParallel()).isEqualTo(RemoteLimits.DEFAULT.maxParallel());
    }

    @Test
    void otherNodesAreToldOfWhatIsLeftOfAHold() throws InterruptedException {
        var sync = new RemoteStateSync(store.remotes(), sources.remotes(), () -> {});
        sync.shareHolds(clock);
        try (Permit permit = remote.throttle().admit(remote.throttle().gate().lane())) {
            permit.report(new Result.Failed<>(new Failure.Busy("HTTP 429")), Duration.ofMinutes(5));
        }

        clock.advance(Duration.ofMinutes(2));
        sync.step();

        assertThat(store.remotes().all()).singleElement().satisfies(known -> {
            assertThat(known.heldFor()).isBetween(Duration.ofMinutes(1), Duration.ofMinutes(3));
            assertThat(known.holdReason()).isEqualTo("HTTP 429");
        });
    }
}
