package dev.sluice.engine.background;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** The time of day, for what is stored, and a monotonic clock, for what is waited for. A test moves both by hand. */
public interface EngineClock extends InstantSource {
    EngineClock SYSTEM = Instant::now;

    /** As {@link System#nanoTime}. */
    default long nanos() {
        return System.nanoTime();
    }

    default Deadline in(Duration duration) {
        return new Deadline(this, nanos() + duration.toNanos());
    }
}
