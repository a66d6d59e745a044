package dev.sluice.engine.queue.model;

import java.security.SecureRandom;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** Unguessable names that sort in the order they were made, so that an index of them grows at its end. */
public final class Ids {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int COUNTER_BITS = 12;

    /** Milliseconds, followed by a counter for the names made within one. */
    private static final AtomicLong LAST = new AtomicLong();

    private Ids() {}

    /** A version 7 UUID (RFC 9562). */
    public static String next() {
        long now = System.currentTimeMillis() << COUNTER_BITS;
        long stamp = LAST.updateAndGet(last -> Math.max(last + 1, now));
        long high = (stamp >>> COUNTER_BITS << 16) | 0x7000 | (stamp & 0xFFF);
        return new UUID(high, (RANDOM.nextLong() >>> 2) | Long.MIN_VALUE).toString();
    }
}
