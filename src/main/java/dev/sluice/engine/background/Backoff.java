package dev.sluice.engine.background;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Waits that grow with each attempt. Each is drawn from the upper half of its range, so that failures spread out. */
public record Backoff(Duration first, double factor, Duration longest) {
    /** A passing fault costs a file milliseconds, and the default ten attempts are spent within a minute. */
    public static final Backoff FILES = new Backoff(Duration.ofMillis(25), 2.5, Duration.ofSeconds(30));

    /** Nobody waits for a message, so it can outlast a long outage of its receiver. */
    public static final Backoff OUTBOX = new Backoff(Duration.ofMillis(500), 2, Duration.ofHours(1));

    /** The wait after this many failed attempts, from 1. */
    public Duration after(int attempts) {
        double millis = Math.min(first.toMillis() * Math.pow(factor, attempts - 1), (double) longest.toMillis());
        return Duration.ofMillis((long) (millis * ThreadLocalRandom.current().nextDouble(0.5, 1)));
    }
}
