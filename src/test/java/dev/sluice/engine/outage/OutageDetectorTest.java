package dev.sluice.engine.outage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.outage.Fault.Kind;
import dev.sluice.engine.queue.model.LaneId;
import dev.sluice.remote.settings.RemoteLimits;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutageDetectorTest {
    private static final LaneId LANE = new LaneId(1, "partner", null);
    private static final LaneId OTHER_LANE = new LaneId(2, "partner", null);

    private final OutageDetector detector = new OutageDetector(RemoteLimits.DEFAULT);
    private final Map<String, Boolean> counted = new HashMap<>();
    private long now;

    @Test
    void aFaultCountsOnlyOnceSomethingThatBeganAfterItHasSucceeded() {
        long before = pass(Duration.ofMillis(1));
        fail("a", Kind.REJECTED);

        detector.succeeded(LANE, "b", before, pass(Duration.ofMillis(1)));
        assertThat(counted).isEmpty();

        succeed(LANE, "c");
        assertThat(counted).containsExactly(Map.entry("a", true));
    }

    @Test
    void aLoneFaultCountsWhenNoMoreEvidenceIsComing() {
        fail("a", Kind.REJECTED);

        detector.expire(true, pass(Duration.ofSeconds(9)));
        assertThat(counted).isEmpty();

        detector.expire(false, now);
        assertThat(counted).containsExactly(Map.entry("a", true));
    }

    @Test
    void aFaultWaitsForFilesThatAreStillToBeClaimedButNotForEver() {
        fail("a", Kind.REJECTED);
        detector.expectFiles(now + Duration.ofHours(1).toNanos());

        detector.expire(false, pass(Duration.ofSeconds(9)));
        assertThat(counted).isEmpty();

        detector.expire(false, pass(Duration.ofSeconds(2)));
        assertThat(counted).containsExactly(Map.entry("a", true));
    }

    @Test
    void oneFileIsNoOutageHoweverOftenItFails() {
        for (int i = 0; i < 100; i++) {
            fail("a", Kind.UNANSWERED);
        }
        assertThat(detector.outage()).isEmpty();
    }

    @Test
    void aSuccessThatWasAlreadyUnderWayEndsNoOutage() {
        long before = pass(Duration.ofMillis(1));
        failMany("f", Kind.UNANSWERED);

        detector.succeeded(LANE, "late", before, pass(Duration.ofSeconds(1)));

        assertThat(detector.outage()).isPresent();
    }

    @ParameterizedTest
    @CsvSource({
        "REJECTED,   '',     in/,  PT1M",
        "REJECTED,   open/a, in/,  PT1M",
        "REJECTED,   in/a,   in/,  PT5M",
        "UNANSWERED, open/a, in/,  PT5M",
        "UNANSWERED, in/a,   in/f, PT24H",
        "UNANSWERED, '',     in/,  PT24H",
        "GONE,       open/a, in/,  PT24H"
    })
    void anOutageLastsNoLongerThanItsEvidenceWarrants(Kind kind, String arrived, String failing, Duration limit) {
        if (!arrived.isEmpty()) {
            succeed(LANE, arrived);
        }
        failMany(failing, kind);

        pass(limit.minusSeconds(1));
        fail(failing + "x", kind);
        assertThat(counted).hasSize(9).doesNotContainValue(true);

        pass(Duration.ofSeconds(1));
        fail(failing + "y", kind);
        fail("elsewhere", kind);
        assertThat(counted).containsEntry(failing + "y", true).containsEntry("elsewhere", true);
        assertThat(detector.outage()).isEmpty();
    }

    @Test
    void aGatewayThatChangesItsAnswerGetsTheTimeOfTheNewOne() {
        failMany("f", Kind.UNANSWERED);
        pass(Duration.ofHours(1));

        fail("g", Kind.REJECTED);

        assertThat(counted).doesNotContainValue(true);
    }

    @Test
    void filesThatFailAgainAfterOthersGotThroughAreAtFaultWithTheirFolder() {
        failMany("denied/", Kind.REJECTED);
        succeed(OTHER_LANE, "open/a");
        counted.clear();

        failMany("denied/more", Kind.REJECTED);

        assertThat(counted).hasSize(8).doesNotContainValue(false);
        assertThat(detector.outage()).isEmpty();
    }

    @Test
    void aJobOfWhichNothingHasArrivedIsNotHeldAgainForEachOfItsFolders() {
        failMany("denied/a/", Kind.REJECTED);
        succeed(OTHER_LANE, "open/a");
        counted.clear();

        fail("denied/a/0", Kind.REJECTED);
        failMany("denied/b/", Kind.REJECTED);

        assertThat(counted).hasSize(9).doesNotContainValue(false);
    }

    @Test
    void aSecondOutageIsNotBlamedOnTheFilesOfTheFirst() {
        failMany("in/", Kind.REJECTED);
        succeed(LANE, "other");
        succeed(LANE, "in/0");

        failMany("in/more", Kind.REJECTED);

        assertThat(counted).hasSize(16).doesNotContainValue(true);
    }

    private void failMany(String prefix, Kind kind) {
        for (int i = 0; i < 8; i++) {
            fail(prefix + i, kind);
        }
    }

    private void fail(String path, Kind kind) {
        var fault = new Fault(LANE, path, kind, "refused", true, true, pass(Duration.ofMillis(1)));
        detector.failed(fault, pass(Duration.ofMillis(1)), counts -> counted.put(path, counts));
    }

    private void succeed(LaneId lane, String path) {
        detector.succeeded(lane, path, pass(Duration.ofMillis(1)), pass(Duration.ofMillis(1)));
    }

    private long pass(Duration time) {
        now += time.toNanos();
        return now;
    }
}
