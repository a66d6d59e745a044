package dev.sluice.upload.dispatch;

import dev.sluice.upload.queue.Lease;
import dev.sluice.upload.queue.LeaseStore;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps a node's lease in a shared database alive, and its shares of each limit in step with its demand.
 *
 * <p>Each renewal gives the throttles a deadline on this node's monotonic clock. It is counted from before the renewal
 * was asked for, and is shorter than the lease. So whatever becomes of the database or of this fiber, the node has
 * stopped sending before any other can take its slots.
 */
final class Heartbeat {
    static final Duration LEASE = Duration.ofSeconds(15);

    private static final Duration TRUSTED = Duration.ofSeconds(12);
    private static final Duration IDLE_BEAT = Duration.ofSeconds(2);
    private static final Duration BUSY_BEAT = Duration.ofMillis(200);

    /** How often demand is looked at, which costs the database nothing. */
    private static final Duration GLANCE = Duration.ofMillis(20);

    private final Equipment equipment;
    private final LeaseStore leases;
    private final Node node;
    private final Loop beats = new Loop("heartbeat", this::step);
    private final Loop reaper = new Loop("reaper", this::reap);
    private volatile Deadline trustedUntil = Deadline.in(Duration.ZERO);
    private volatile boolean failing;

    private Demands demands = new Demands();
    private Demands published = new Demands();
    private Map<LeaseStore.Scope, LeaseStore.Grant> granted = Map.of();
    private long lastBeat = System.nanoTime() - IDLE_BEAT.toNanos();

    Heartbeat(Equipment equipment, Node node) {
        this.equipment = equipment;
        this.leases = equipment.store().leases();
        this.node = node;
        confineRemotes();
    }

    void start() {
        beats.start();
        reaper.start();
    }

    void stop() {
        beats.stop();
        reaper.stop();
    }

    boolean healthy() {
        return !failing && !trustedUntil.passed();
    }

    private Duration step() throws InterruptedException {
        Optional<Shift> shift = node.shift();
        if (shift.isEmpty()) {
            node.rejoin();
            return GLANCE;
        }
        Collection<Feeder> feeders = shift.get().feeders();
        demands.observe(equipment.remotes().values(), feeders, granted);
        Duration interval =
                demands.wantsMoreScopesThan(published) ? Duration.ZERO : demands.isEmpty() ? IDLE_BEAT : BUSY_BEAT;
        if (System.nanoTime() - lastBeat >= interval.toNanos()) {
            beat(shift.get().lease(), feeders);
        }
        return GLANCE;
    }

    private void beat(Lease lease, Collection<Feeder> feeders) throws InterruptedException {
        Deadline trusted = Deadline.in(TRUSTED);
        Optional<Map<LeaseStore.Scope, LeaseStore.Grant>> answer;
        try {
            answer = leases.renew(lease, LEASE, demands.list(), node.activity());
            failing = false;
        } catch (RuntimeException e) {
            failing = true;
            throw e;
        }
        lastBeat = System.nanoTime();
        published = demands;
        demands = new Demands();
        granted = answer.orElse(Map.of());
        trustedUntil = answer.isPresent() ? trusted : Deadline.in(Duration.ZERO);
        confineRemotes();
        for (Feeder feeder : feeders) {
            feeder.lanes()
                    .setShare(granted.getOrDefault(
                                    new LeaseStore.OfJob(
                                            feeder.lanes().steering().job()),
                                    LeaseStore.Grant.NONE)
                            .slots());
        }
        if (answer.isEmpty()) {
            node.rejoin();
            lastBeat -= IDLE_BEAT.toNanos();
        }
    }

    private void confineRemotes() {
        equipment.remotes().forEach((name, remote) -> {
            LeaseStore.Grant grant = granted.getOrDefault(new LeaseStore.OfRemote(name), LeaseStore.Grant.NONE);
            remote.throttle().setShare(grant.slots(), grant.slotsOfOthers(), trustedUntil.nanos());
        });
    }

    private Duration reap() {
        leases.reap();
        return IDLE_BEAT;
    }
}
