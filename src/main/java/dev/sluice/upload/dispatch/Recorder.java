package dev.sluice.upload.dispatch;

import dev.sluice.upload.queue.ClaimStore;
import dev.sluice.upload.queue.Lease;
import dev.sluice.upload.queue.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Writes outcomes to the store in batches. What a crash loses here is sent again. */
final class Recorder {
    private static final Duration LINGER = Duration.ofMillis(50);
    private static final int LARGEST_BATCH = 4096;

    private final ClaimStore claims;
    private final Lease lease;
    private final Loop loop = new Loop("recorder", this::step);

    // Guarded by this. Feeders stop claiming when it grows long, which bounds it.
    private final List<Outcome> unrecorded = new ArrayList<>();
    private Deadline due = Deadline.in(Duration.ZERO);

    Recorder(ClaimStore claims, Lease lease) {
        this.claims = claims;
        this.lease = lease;
    }

    Loop loop() {
        return loop;
    }

    synchronized void add(Outcome outcome) {
        if (unrecorded.isEmpty()) {
            due = Deadline.in(LINGER);
            loop.wake();
        }
        unrecorded.add(outcome);
    }

    /** Records what there is without waiting for more, because a job may be about to finish. */
    synchronized void hurry() {
        due = Deadline.in(Duration.ZERO);
        loop.wake();
    }

    synchronized boolean behind() {
        return unrecorded.size() > LARGEST_BATCH;
    }

    /** Records all that is left. The loop must have stopped. */
    void flush() {
        hurry();
        while (step().isZero()) {
            hurry();
        }
    }

    private Duration step() {
        List<Outcome> batch;
        synchronized (this) {
            if (unrecorded.isEmpty()) {
                return Loop.UNTIL_WOKEN;
            }
            if (!due.passed()) {
                return due.left();
            }
            batch = List.copyOf(unrecorded.subList(0, Math.min(unrecorded.size(), LARGEST_BATCH)));
            due = Deadline.in(LINGER);
        }
        claims.record(lease, batch);
        synchronized (this) {
            unrecorded.subList(0, batch.size()).clear();
        }
        return Duration.ZERO;
    }
}
