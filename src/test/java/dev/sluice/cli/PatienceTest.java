package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.Failure;
import dev.sluice.remote.RemoteStatus;
import dev.sluice.remote.RequestReport.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PatienceTest {
    private Instant now = Instant.EPOCH;
    private final Patience patience = new Patience(Duration.ofMinutes(5), false, () -> now);

    private Optional<Exit> judge(Failure.Trouble trouble) {
        return patience.judge(new RemoteStatus(16, 0, 0, RemoteStatus.State.HELD, trouble))
                .map(Complaint::exit);
    }

    @Test
    void outagesDoNotAddUpIfAnythingGetsThroughBetweenThem() {
        var down = new Failure.Down("down");
        assertThat(judge(down)).isEmpty();
        now = now.plusSeconds(299);
        patience.hear(Outcome.OK);
        assertThat(judge(down)).isEmpty();
        now = now.plusSeconds(299);
        patience.hear(Outcome.DOWN);
        assertThat(judge(down)).isEmpty();

        now = now.plusSeconds(1);

        assertThat(judge(down)).contains(Exit.TRY_AGAIN);
    }

    @Test
    void aRefusalCountsOnlyWhenALaterProbeIsRefusedToo() {
        var refused = new Failure.Refused("expired");
        patience.hear(Outcome.REFUSED);
        now = now.plusSeconds(10);
        assertThat(judge(refused)).isEmpty();

        patience.hear(Outcome.REFUSED);

        assertThat(judge(refused)).contains(Exit.USAGE);
    }
}
