package dev.sluice.remote.limit;

/**
 * Finds how many requests a remote takes at once, from which of them it refuses as busy. Not thread-safe, and has no
 * clock: times are nanoseconds from any origin.
 *
 * <p>Refusals fill a bucket that successes drain, and only a full bucket lowers the limit, so a remote that refuses a
 * few requests at any load keeps its limit. After a round of successes the limit is raised on trial, by steps that
 * double. A trial that fails goes back one step, and doubles the number of rounds before the next.
 */
final class AdaptiveLimit {
    /** The bucket fills when more than one request in six is refused. */
    private static final double DRAIN = 0.2;

    private static final int MIN_REFUSALS = 3;
    private static final int MAX_TRIAL_INTERVAL = 64;

    /** After a refusal that stopped the whole remote, trials wait this many times as long as the stop. */
    private static final int REST_PER_HOLD = 10;

    private int ceiling;
    private int limit;
    private int beforeTrial;
    private int step = 1;
    private int trialInterval = 1;
    private long noTrialBefore = Long.MIN_VALUE;
    private long successesSinceHold = Integer.MAX_VALUE;

    // What has been seen at the present limit. A request begun at an earlier one says nothing about it.
    private long era;
    private int mostOpen;
    private long successes;
    private double bucket;

    AdaptiveLimit(int ceiling) {
        this.ceiling = ceiling;
        limit = ceiling;
    }

    int limit() {
        return limit;
    }

    boolean lowered() {
        return limit < ceiling;
    }

    void setCeiling(int newCeiling) {
        int kept = lowered() ? Math.min(limit, newCeiling) : newCeiling;
        ceiling = newCeiling;
        beforeTrial = 0;
        move(kept);
    }

    void reset() {
        beforeTrial = 0;
        step = 1;
        trialInterval = 1;
        move(ceiling);
    }

    /** A request begins, as one of {@code open}. Gives the era to report its end with. */
    long begin(int open) {
        mostOpen = Math.max(mostOpen, open);
        return era;
    }

    void succeeded(long begunIn, long now) {
        successesSinceHold++;
        bucket = Math.max(0, bucket - DRAIN);
        if (begunIn != era || ++successes < limit || bucket >= 1) {
            return;
        }
        if (beforeTrial > 0) {
            beforeTrial = 0;
            trialInterval = 1;
            step = Math.min(step * 2, ceiling);
        }
        if (lowered() && successes >= (long) trialInterval * limit && now >= noTrialBefore) {
            beforeTrial = limit;
            move(Math.min(ceiling, limit + step));
        }
    }

    /**
     * A request was refused as busy.
     *
     * @param hold how long this refusal stops the whole remote, or zero
     * @return whether the remote refuses even one request at a time
     */
    boolean refused(long begunIn, long hold, long now) {
        if (begunIn != era) {
            return false;
        }
        int load = Math.min(limit, Math.max(1, mostOpen));
        // A stop is too dear to wait for the bucket: one during a trial, or two close together, are evidence enough.
        boolean stoppedByLoad = hold > 0 && (beforeTrial > 0 || successesSinceHold < 3L * load);
        if (hold > 0) {
            successesSinceHold = 0;
        }
        if (++bucket < Math.max(MIN_REFUSALS, load / 4) && !stoppedByLoad) {
            return false;
        }
        if (stoppedByLoad) {
            noTrialBefore = now + REST_PER_HOLD * hold;
        }
        step = 1;
        if (beforeTrial > 0) {
            trialInterval = Math.min(trialInterval * 4, MAX_TRIAL_INTERVAL);
            move(beforeTrial);
            beforeTrial = 0;
            return false;
        }
        move(Math.max(1, successes < load ? load / 2 : load * 3 / 4));
        return load == 1;
    }

    private void move(int newLimit) {
        limit = newLimit;
        era++;
        mostOpen = 0;
        successes = 0;
        bucket = 0;
    }
}
