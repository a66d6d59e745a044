package dev.sluice.engine.cleanup;

import dev.sluice.engine.background.BackgroundTask;
import dev.sluice.engine.queue.CleanupStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** Cancels the files of cancelled jobs, forgets old jobs, and removes the rows and bodies that nothing needs, in slices. */
public final class StoreCleaner extends BackgroundTask {
    private static final Duration MAX_INTERVAL = Duration.ofMinutes(1);

    /** Each delivery of a body wakes it, so after a step that deleted any it lets more gather. */
    private static final Duration LINGER = Duration.ofMillis(50);

    private final CleanupStore store;
    private final Consumer<String> deleteBody;
    private final Duration retention;
    private final InstantSource clock;
    private Instant nextWebhookCheck = Instant.MIN;
    private Instant lastDiscard = Instant.EPOCH;

    /** A finished job is remembered for as long as {@code retention}. */
    public StoreCleaner(CleanupStore store, Consumer<String> deleteBody, Duration retention, InstantSource clock) {
        super("cleaner");
        this.store = store;
        this.deleteBody = deleteBody;
        this.retention = retention;
        this.clock = clock;
    }

    @Override
    protected Duration step() {
        Duration since = Duration.between(lastDiscard, clock.instant()).abs();
        if (since.compareTo(LINGER) < 0) {
            return LINGER.minus(since);
        }
        boolean more = store.cancelFiles();
        more |= store.forgetFinishedBefore(clock.instant().minus(retention));
        more |= store.purgeForgotten();
        if (store.discardBodies(deleteBody)) {
            lastDiscard = clock.instant();
            more = true;
        }
        if (!clock.instant().isBefore(nextWebhookCheck) && !store.clearUntrackedWebhooks()) {
            nextWebhookCheck = clock.instant().plus(MAX_INTERVAL);
        }
        return more ? Duration.ZERO : Collections.min(List.of(retention, MAX_INTERVAL));
    }
}
