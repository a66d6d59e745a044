package dev.sluice.remote.wire;

import io.netty.handler.codec.DateFormatter;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the Retry-After header. */
final class RetryAfter {
    private static final Pattern SECONDS = Pattern.compile("\\d+(\\.\\d+)?");

    private RetryAfter() {}

    /** How long the server asks us to stay away: zero if it does not, or if what it says is junk or in the past. */
    static Duration of(Reply reply, Instant now) {
        String value = reply.header("Retry-After").strip();
        if (SECONDS.matcher(value).matches()) {
            return Duration.ofMillis((long) (Double.parseDouble(value) * 1000));
        }
        // A date is on the server's clock, which need not agree with ours.
        Instant serverNow = date(reply.header("Date")).orElse(now);
        return date(value)
                .map(until -> Duration.between(serverNow, until))
                .filter(Duration::isPositive)
                .orElse(Duration.ZERO);
    }

    private static Optional<Instant> date(String text) {
        return Optional.ofNullable(DateFormatter.parseHttpDate(text)).map(date -> date.toInstant());
    }
}
