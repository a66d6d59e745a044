package dev.sluice.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.file.FileSettings;
import dev.sluice.remote.http.HttpSettings;
import dev.sluice.remote.limit.RateLimiter;
import dev.sluice.remote.settings.Endpoint;
import dev.sluice.testing.TestLimits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only lower bounds on time are asserted, which no slow machine can break. */
class RatesTest extends OnReceiver {
    @Test
    void requestsAreSpacedToTheirRate() throws Exception {
        open(HttpSettings.of("p", Endpoint.of(receiver.url()), TestLimits.of(16, 1, 100, 0)));
        long start = System.nanoTime();

        Bench.assertAllOk(bench.putMany("f", 61));

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(600));
    }

    @Test
    void aRequestRateStillFillsEverySlot() throws Exception {
        open(HttpSettings.of("p", Endpoint.of(receiver.url()), TestLimits.of(16, 1, 100, 0)));
        receiver.hold();
        var calls = bench.putMany("f", 20);

        receiver.awaitOpen(16);
        receiver.release();

        Bench.assertAllOk(calls);
        assertThat(receiver.peakOpen()).isEqualTo(16);
    }

    @Test
    void atASlowRateTheFilesWaitInTheirLaneWhereTheyCanBePaused() throws Exception {
        open(HttpSettings.of("p", Endpoint.of(receiver.url()), TestLimits.of(16, 1, 0.001, 0)));
        bench.put("first");

        var calls = bench.putMany("f", 10);

        Awaitility.await().until(() -> bench.lane.waiting() == 9);
        assertThat(receiver.requests()).hasSize(1);
        calls.forEach(call -> call.fiber().interrupt());
        Awaitility.await().until(() -> bench.status().active() == 0);
    }

    @ParameterizedTest
    @CsvSource({"http, 2, 300000", "http, 60, 10000", "file, 2, 300000"})
    void bytesAreSpacedToTheirRateOverAllRequests(String type, int files, int size) throws Exception {
        var limits = TestLimits.of(16, 1, 0, 1_000_000);
        open(
                type.equals("http")
                        ? HttpSettings.of("p", Endpoint.of(receiver.url()), limits)
                        : new FileSettings("p", folder.resolve("out"), true, limits));
        Path file = bench.file(size);
        long start = System.nanoTime();

        Bench.assertAllOk(IntStream.range(0, files)
                .mapToObj(i -> Bench.Call.start(() -> bench.put("f" + i, file)))
                .toList());

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(580));
    }

    @Test
    void thePaceIsExactAndSavesUpNoBurst() {
        var pace = new RateLimiter();
        long second = Duration.ofSeconds(1).toNanos();

        assertThat(List.of(pace.book(1, 4, 0), pace.book(2, 4, 0), pace.book(1, 4, second / 2)))
                .containsExactly(0L, second / 4, second / 4);
        assertThat(List.of(pace.book(1, 4, 60 * second), pace.book(1, 4, 60 * second)))
                .containsExactly(0L, second / 4);
    }
}
