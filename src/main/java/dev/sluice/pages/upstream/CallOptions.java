package dev.sluice.pages.upstream;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/**
 * How a call is made.
 *
 * @param passHeaders in lower case, those of the remote's {@code pass-headers} that go with it; empty for all of them
 * @param cache how long its answer is given to other pages, without a request
 * @param stale for how long after that the answer stands in for one that cannot be had
 */
public record CallOptions(Optional<Set<String>> passHeaders, Duration cache, Duration stale) {
    public static final CallOptions USUAL = new CallOptions(Optional.empty(), Duration.ZERO, Duration.ZERO);

    public boolean isCached() {
        return lifetime().isPositive();
    }

    /** How long an answer is of any use. */
    Duration lifetime() {
        return cache.plus(stale);
    }

    boolean passes(String header) {
        return passHeaders.map(names -> names.contains(header)).orElse(true);
    }
}
