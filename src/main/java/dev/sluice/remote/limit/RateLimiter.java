package dev.sluice.remote.limit;

/** Spaces things out evenly to a rate. Idle time is not saved up, so there is never a burst. Not thread-safe. */
public final class RateLimiter {
    private long free = Long.MIN_VALUE;

    /** Books the next stretch of time that this amount takes up, and gives the nanoseconds until it starts. */
    public long book(double amount, double perSecond, long now) {
        long start = Math.max(free, now);
        free = start + (long) (amount / perSecond * 1e9);
        return start - now;
    }
}
