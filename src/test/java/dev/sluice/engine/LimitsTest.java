package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobState;
import dev.sluice.testing.SampleFiles;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LimitsTest extends EngineFixture {
    @Test
    void twoJobsOnARemoteLimitedToTenPeakAtExactlyTen() throws Exception {
        Map<String, String> files = SampleFiles.make(source, 300);
        receiver.hold().latency(Duration.ofMillis(2));
        start("max-parallel: 10");
        String first = sluice.create("{'from': 'src:', 'to': 'partner:a'}");
        String second = sluice.create("{'from': 'src:', 'to': 'partner:b'}");

        receiver.awaitOpen(10);
        receiver.release();

        assertThat(sluice.finish(first).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(sluice.finish(second).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(receiver.peakOpen()).isEqualTo(10);
        assertThat(receiver.peakConnections()).isEqualTo(10);
        assertThat(SampleFiles.received(receiver, "a/")).isEqualTo(files);
        assertThat(SampleFiles.received(receiver, "b/")).isEqualTo(files);
        assertThat(receiver.arrivals()).hasSize(600);
    }

    @Test
    void aJobLimitedToFourPeaksAtFour() throws Exception {
        SampleFiles.make(source, 200);
        receiver.hold().latency(Duration.ofMillis(2));
        start("max-parallel: 10");
        String job = sluice.create("{'from': 'src:', 'to': 'partner:', 'maxParallel': 4}");

        receiver.awaitOpen(4);
        receiver.release();

        assertThat(sluice.finish(job).files().done()).isEqualTo(200);
        assertThat(receiver.peakOpen()).isEqualTo(4);
        assertThat(receiver.peakConnections()).isEqualTo(4);
    }

    @Test
    void aSmallJobBehindALargeOneEndsLongBeforeIt() throws Exception {
        SampleFiles.make(source.resolve("large"), 2000);
        SampleFiles.make(source.resolve("small"), 200);
        receiver.hold().latency(Duration.ofMillis(5));
        start("max-parallel: 10");
        String large = sluice.create("{'from': 'src:large', 'to': 'partner:large'}");
        sluice.until(large, Job::doneAdding);
        String small = sluice.create("{'from': 'src:small', 'to': 'partner:small'}");
        sluice.until(small, Job::doneAdding);

        receiver.release();
        sluice.finish(small);
        sluice.finish(large);

        // With equal turns, the small job's last file is about the 400th to arrive.
        assertThat(paths().lastIndexOf("small")).isLessThan(700);
        assertThat(paths()).hasSize(2200);
    }

    @Test
    void jobsShareTheSlotsByWeight() throws Exception {
        SampleFiles.make(source, 500);
        receiver.hold().latency(Duration.ofMillis(5));
        start("max-parallel: 8");
        String light = sluice.create("{'from': 'src:', 'to': 'partner:light'}");
        String heavy = sluice.create("{'from': 'src:', 'to': 'partner:heavy', 'weight': 3}");
        sluice.until(light, Job::doneAdding);
        sluice.until(heavy, Job::doneAdding);

        receiver.release();
        sluice.finish(light);
        sluice.finish(heavy);

        assertThat(Collections.frequency(paths().subList(100, 500), "heavy")).isBetween(260, 340);
    }

    @Test
    void aJobsLimitChangesWhileItRuns() throws Exception {
        SampleFiles.make(source, 100);
        receiver.hold();
        start("max-parallel: 10");
        String job = sluice.create("{'from': 'src:', 'to': 'partner:', 'maxParallel': 2}");
        receiver.awaitOpen(2);

        sluice.jobs().change(job, new JobChange(true, 7, null));
        receiver.awaitOpen(7);
        sluice.jobs().change(job, new JobChange(true, 1, null));
        receiver.release(7);
        receiver.awaitStored(7);
        receiver.resetPeaks();
        receiver.release();

        assertThat(sluice.finish(job).maxParallel()).isEqualTo(1);
        assertThat(receiver.peakOpen()).isEqualTo(1);
    }

    @Test
    void aRemotesOverrideActsAtOnceAndOutlastsARestart() throws Exception {
        SampleFiles.make(source, 100);
        receiver.hold();
        start("max-parallel: 2");
        sluice.create("{'from': 'src:', 'to': 'partner:'}");
        receiver.awaitOpen(2);

        sluice.engine().remotes().override("partner", 12);
        receiver.awaitOpen(12);
        assertThat(sluice.engine().remotes().get("partner").active()).isEqualTo(12);
        start("max-parallel: 2");

        assertThat(sluice.engine().remotes().get("partner").maxParallel()).isEqualTo(12);
        assertThat(sluice.engine().remotes().override("partner", null).maxParallel())
                .isEqualTo(2);
    }

    private List<String> paths() {
        return receiver.arrivals().stream()
                .map(stored -> stored.path().substring(0, 5))
                .toList();
    }
}
