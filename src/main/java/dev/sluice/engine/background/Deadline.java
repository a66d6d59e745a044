package dev.sluice.engine.background;

import java.time.Duration;

/** A moment on the monotonic clock. */
public record Deadline(EngineClock clock, long nanos) {
    /** The time until then; zero once it has passed. */
    public Duration left() {
        return Duration.ofNanos(Math.max(0, nanos - clock.nanos()));
    }

    public boolean passed() {
        return left().isZero();
    }
}
