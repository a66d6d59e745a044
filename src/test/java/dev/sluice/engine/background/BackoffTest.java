package dev.sluice.engine.background;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.settings.RemoteLimits;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackoffTest {
    @Test
    void theDefaultAttemptsAreSpentWithinTwoMinutes() {
        // A wait is at least half of its longest, so twice the sum bounds every draw.
        Duration sum = IntStream.range(1, RemoteLimits.DEFAULT.maxAttempts())
                .mapToObj(Backoff.FILES::after)
                .reduce(Duration.ZERO, Duration::plus);

        assertThat(sum.multipliedBy(2)).isBetween(Duration.ofSeconds(30), Duration.ofMinutes(2));
    }

    @Test
    void waitsAreSpreadOutAndCapped() {
        List<Duration> waits = Stream.generate(() -> Backoff.FILES.after(1000))
                .limit(100)
                .distinct()
                .toList();

        assertThat(waits).hasSizeGreaterThan(50).allMatch(wait -> wait.compareTo(Backoff.FILES.longest()) <= 0);
    }
}
