package dev.sluice.engine.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.engine.job.JobState;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.testing.PartFixture;
import org.junit.jupiter.api.Test;

class ScanRunnerTest extends PartFixture {
    @Test
    void aScanWaitsForItsSourceAndGoesOnWhenThatIsBack() {
        String job = create("{'from': 'mem:in', 'to': 'mem:out'}");
        ScanRunner scans = startWaiting(job);

        write("in/a");

        await().until(() -> job(job).doneAdding());
        assertThat(job(job).files().queued()).isOne();
        assertThat(scans.waitsFor(job)).isEmpty();
    }

    @Test
    void aScanFailsWhenItsSourceHasBeenAwayForTheOutageTimeout() {
        String job = create("{'from': 'mem:in', 'to': 'mem:out'}");
        startWaiting(job);

        clock.advance(RemoteLimits.DEFAULT.outageTimeout());

        await().until(() -> job(job).state() == JobState.FAILED);
        assertThat(job(job).reason()).contains("The scan failed", "suddenly empty");
    }

    private ScanRunner startWaiting(String job) {
        var scans = new ScanRunner(store.scans(), lease, sources, Finder.ALL, clock);
        scans.step();
        await().until(() -> scans.waitsFor(job).isPresent());
        return scans;
    }
}
