package dev.sluice.engine.dispatch;

import dev.sluice.engine.background.BackgroundTask;
import dev.sluice.engine.background.Deadline;
import dev.sluice.engine.background.EngineClock;
import dev.sluice.engine.queue.ClaimStore;
import dev.sluice.engine.queue.model.Lease;
import dev.sluice.engine.queue.model.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Writes outcomes to the store in batches. What a crash loses here is sent again. */
public final class OutcomeRecorder extends BackgroundTask {
    private static final Duration LINGER = Duration.ofMillis(50);
    private static final int MAX_BATCH = 4096;

    private final ClaimStore claims;
    private final Lease lease;
    private final EngineClock clock;

    // Guarded by this. Prefetchers stop claiming when it grows long, which bounds it.
    private final List<Outcome> unrecorded = new ArrayList<>();
    private Deadline due;

    public OutcomeRecorder(ClaimStore claims, Lease lease, EngineClock clock) {
        super("recorder");
        this.claims = claims;
        this.lease = lease;
        this.clock = clock;
        this.due = clock.in(Duration.ZERO);
    }

    synchronized void add(Outcome outcome) {
        if (unrecorded.isEmpty()) {
            due = clock.in(LINGER);
            wake();
        }
        unrecorded.add(outcome);
    }

    /** Records what there is without waiting for more, because a job may be about to finish. */
    synchronized void hurry() {
        due = clock.in(Duration.ZERO);
        wake();
    }

    synchronized boolean behind() {
        return unrecorded.size() > MAX_BATCH;
    }

    /** Records all that is left. The loop must have stopped. */
    public void flush() {
        hurry();
        while (step().isZero()) {
            hurry();
        }
    }

    @Override
    protected Duration step() {
        List<Outcome> batch;
        synchronized (this) {
            if (unrecorded.isEmpty()) {
                return UNTIL_WOKEN;
            }
            if (!due.passed()) {
                return due.left();
            }
            batch = List.copyOf(unrecorded.subList(0, Math.min(unrecorded.size(), MAX_BATCH)));
            due = clock.in(LINGER);
        }
        claims.record(lease, batch);
        synchronized (this) {
            unrecorded.subList(0, batch.size()).clear();
        }
        return Duration.ZERO;
    }
}
