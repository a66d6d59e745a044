package dev.sluice.engine.node;

import dev.sluice.concurrent.flow.Gate;
import dev.sluice.engine.dispatch.JobLanes;
import dev.sluice.engine.dispatch.Prefetcher;
import dev.sluice.engine.queue.LeaseStore;
import dev.sluice.engine.queue.model.Steering;
import dev.sluice.remote.Remote;
import dev.sluice.remote.limit.RemoteStatus;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a node wants of each limit: the most that it could have used at any sample between two renewals. */
final class SlotDemand {
    private final Map<LeaseStore.Scope, LeaseStore.Demand> byScope = new HashMap<>();

    void observe(
            Collection<Remote> remotes,
            Collection<Prefetcher> prefetchers,
            Map<LeaseStore.Scope, LeaseStore.Grant> granted) {
        // A gate counts every request that waits at it. A job can use more than that if it has files not yet opened,
        // and less if its own limit holds it back.
        var corrections = new HashMap<String, Integer>();
        for (Prefetcher prefetcher : prefetchers) {
            JobLanes lanes = prefetcher.lanes();
            int atGate = lanes.requests().active() + lanes.requests().waiting();
            int usable = Math.max(atGate, prefetcher.window().unsent());
            corrections.merge(prefetcher.id().remote(), Math.min(usable, lanes.limit()) - atGate, Integer::sum);
            Steering steering = lanes.steering();
            if (steering.maxParallel() != null) {
                int wanted = lanes.mode() == Steering.Mode.RUN ? usable : 0;
                int held = Math.max(lanes.share(), lanes.requests().active());
                note(new LeaseStore.OfJob(steering.job()), steering.maxParallel(), wanted, held);
            }
        }
        for (Remote remote : remotes) {
            String name = remote.settings().name();
            var scope = new LeaseStore.OfRemote(name);
            Gate gate = remote.throttle().gate();
            RemoteStatus status = remote.throttle().status();
            int usable = gate.active() + gate.waiting() + corrections.getOrDefault(name, 0);
            // A node that is held or throttled keeps no more than it needs to find out whether it can climb again.
            int wanted = Math.min(usable, status.workingLimit() + 1);
            note(
                    scope,
                    status.maxParallel(),
                    wanted,
                    Math.max(granted.getOrDefault(scope, LeaseStore.Grant.NONE).slots(), gate.active()));
        }
    }

    List<LeaseStore.Demand> list() {
        return List.copyOf(byScope.values());
    }

    boolean isEmpty() {
        return byScope.isEmpty();
    }

    boolean wantsMoreScopesThan(SlotDemand earlier) {
        return byScope.keySet().stream().anyMatch(scope -> wanted(scope) > 0 && earlier.wanted(scope) == 0);
    }

    /** Whether the node has let go of slots since, which others can have only once it has said so. */
    boolean holdsLessThan(SlotDemand earlier) {
        return earlier.byScope.values().stream().anyMatch(was -> held(was.scope()) < was.held());
    }

    private int held(LeaseStore.Scope scope) {
        LeaseStore.Demand demand = byScope.get(scope);
        return demand == null ? 0 : demand.held();
    }

    private int wanted(LeaseStore.Scope scope) {
        LeaseStore.Demand demand = byScope.get(scope);
        return demand == null ? 0 : demand.wanted();
    }

    private void note(LeaseStore.Scope scope, int limit, int wantedNow, int held) {
        int wanted = Math.min(limit, Math.max(wantedNow, wanted(scope)));
        if (wanted > 0 || held > 0) {
            byScope.put(scope, new LeaseStore.Demand(scope, limit, wanted, held));
        } else {
            byScope.remove(scope);
        }
    }
}
