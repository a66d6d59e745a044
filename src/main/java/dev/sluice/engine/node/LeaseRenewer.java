package dev.sluice.engine.node;

import dev.sluice.engine.background.BackgroundTask;
import dev.sluice.engine.background.Deadline;
import dev.sluice.engine.background.EngineClock;
import dev.sluice.engine.dispatch.Prefetcher;
import dev.sluice.engine.queue.LeaseStore;
import dev.sluice.engine.queue.model.Activity;
import dev.sluice.engine.queue.model.Lease;
import dev.sluice.remote.Remote;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps a node's lease in a shared database alive, and its shares of each limit in step with its demand.
 *
 * <p>Each renewal gives the throttles a deadline on this node's monotonic clock. It is counted from before the renewal
 * was asked for, and is shorter than the lease. So whatever becomes of the database or of this fiber, the node has
 * stopped sending before any other can take its slots.
 */
final class LeaseRenewer extends BackgroundTask {
    static final Duration LEASE = Duration.ofSeconds(15);

    private static final Duration TRUSTED = Duration.ofSeconds(12);
    private static final Duration IDLE_INTERVAL = Duration.ofSeconds(2);
    private static final Duration BUSY_INTERVAL = Duration.ofMillis(200);

    /** For how long a node asks at every sample for slots that are due to it. A long request may keep them from it for minutes. */
    private static final Duration HANDOVER = Duration.ofMillis(600);

    /** How often demand is looked at, which costs the database nothing. */
    private static final Duration SAMPLE_INTERVAL = Duration.ofMillis(20);

    private final LeaseStore leases;
    private final Collection<Remote> remotes;
    private final Holder node;
    private final EngineClock clock;
    private volatile Deadline trustedUntil;
    private volatile boolean failing;

    private SlotDemand demands = new SlotDemand();
    private SlotDemand published = new SlotDemand();
    private Map<LeaseStore.Scope, LeaseStore.Grant> granted = Map.of();
    private long lastRenewal;
    private Deadline handover;

    /** Whoever works under the lease. */
    interface Holder {
        Optional<Lease> lease();

        List<Prefetcher> prefetchers();

        Activity activity();

        /** Drops all that was begun under a lease that has ended, and only then takes another. */
        void rejoin() throws InterruptedException;
    }

    LeaseRenewer(LeaseStore leases, Collection<Remote> remotes, Holder node, EngineClock clock) {
        super("lease");
        this.leases = leases;
        this.remotes = remotes;
        this.node = node;
        this.clock = clock;
        trustedUntil = clock.in(Duration.ZERO);
        handover = trustedUntil;
        lastRenewal = clock.nanos() - IDLE_INTERVAL.toNanos();
        confineRemotes();
    }

    boolean healthy() {
        return !failing && !trustedUntil.passed();
    }

    @Override
    protected Duration step() throws InterruptedException {
        Optional<Lease> lease = node.lease();
        if (lease.isEmpty()) {
            node.rejoin();
            return SAMPLE_INTERVAL;
        }
        Collection<Prefetcher> prefetchers = node.prefetchers();
        demands.observe(remotes, prefetchers, granted);
        if (clock.nanos() - lastRenewal >= interval().toNanos()) {
            renew(lease.get(), prefetchers);
        }
        return SAMPLE_INTERVAL;
    }

    /** A slot is idle between two nodes until one has reported and the other has asked, so neither waits for its turn. */
    private Duration interval() {
        if (demands.wantsMoreScopesThan(published) || demands.holdsLessThan(published) || !handover.passed()) {
            return Duration.ZERO;
        }
        return demands.isEmpty() ? IDLE_INTERVAL : BUSY_INTERVAL;
    }

    private boolean isOwed() {
        return granted.values().stream().anyMatch(LeaseStore.Grant::owed);
    }

    private void renew(Lease lease, Collection<Prefetcher> prefetchers) throws InterruptedException {
        Deadline trusted = clock.in(TRUSTED);
        Optional<Map<LeaseStore.Scope, LeaseStore.Grant>> answer;
        try {
            answer = leases.renew(lease, LEASE, demands.list(), node.activity());
            failing = false;
        } catch (RuntimeException e) {
            failing = true;
            throw e;
        }
        lastRenewal = clock.nanos();
        published = demands;
        demands = new SlotDemand();
        boolean wasOwed = isOwed();
        granted = answer.orElse(Map.of());
        if (isOwed() != wasOwed) {
            handover = clock.in(wasOwed ? Duration.ZERO : HANDOVER);
        }
        trustedUntil = answer.isPresent() ? trusted : clock.in(Duration.ZERO);
        confineRemotes();
        for (Prefetcher prefetcher : prefetchers) {
            prefetcher
                    .lanes()
                    .setShare(granted.getOrDefault(
                                    new LeaseStore.OfJob(
                                            prefetcher.lanes().steering().job()),
                                    LeaseStore.Grant.NONE)
                            .slots());
        }
        if (answer.isEmpty()) {
            node.rejoin();
            lastRenewal -= IDLE_INTERVAL.toNanos();
        }
    }

    private void confineRemotes() {
        remotes.forEach(remote -> {
            LeaseStore.Grant grant = granted.getOrDefault(
                    new LeaseStore.OfRemote(remote.settings().name()), LeaseStore.Grant.NONE);
            remote.throttle().setShare(grant.slots(), grant.slotsOfOthers(), trustedUntil.nanos());
        });
    }
}
