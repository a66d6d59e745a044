package dev.sluice.engine.node;

import dev.sluice.engine.background.BackgroundTask;
import dev.sluice.engine.queue.LeaseStore;
import java.time.Duration;

/** Ends the leases that have expired, which frees their claims and shares. It runs apart, so that it delays no renewal. */
final class LeaseReaper extends BackgroundTask {
    private final LeaseStore leases;

    LeaseReaper(LeaseStore leases) {
        super("reaper");
        this.leases = leases;
    }

    @Override
    protected Duration step() {
        leases.reap();
        return Duration.ofSeconds(2);
    }
}
