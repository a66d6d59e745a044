package dev.sluice.testing;

import dev.sluice.engine.background.EngineClock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/** Time that moves only when the test moves it. */
public final class FakeClock implements EngineClock {
    private final long origin = System.nanoTime();
    private final AtomicLong elapsed = new AtomicLong();

    public void advance(Duration time) {
        elapsed.addAndGet(time.toNanos());
    }

    @Override
    public Instant instant() {
        return Instant.parse("2026-01-01T00:00:00Z").plusNanos(elapsed.get());
    }

    @Override
    public long nanos() {
        return origin + elapsed.get();
    }
}
