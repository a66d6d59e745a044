package dev.sluice.remote;

/**
 * How hard a remote may be worked.
 *
 * @param maxRequestsPerSecond zero for no limit
 * @param maxBytesPerSecond zero for no limit
 */
public record RemoteLimits(int maxParallel, int maxAttempts, double maxRequestsPerSecond, long maxBytesPerSecond) {
    /** The largest limit that a remote or a job may have. */
    public static final int MOST_PARALLEL = 4096;

    /** The limits of a remote that states none. */
    public static final RemoteLimits DEFAULT = new RemoteLimits(16, 10, 0, 0);

    /** These limits with another {@code maxParallel}. */
    public RemoteLimits withMaxParallel(int maxParallel) {
        return new RemoteLimits(maxParallel, maxAttempts, maxRequestsPerSecond, maxBytesPerSecond);
    }
}
