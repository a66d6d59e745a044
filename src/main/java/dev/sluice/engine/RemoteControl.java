package dev.sluice.engine;

import dev.sluice.engine.dispatch.TransferCounters;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.EnumNames;
import dev.sluice.engine.job.JobRequest;
import dev.sluice.engine.job.Keys;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.node.Node;
import dev.sluice.engine.queue.ClaimStore;
import dev.sluice.engine.queue.RemoteStore;
import dev.sluice.engine.queue.model.Activity;
import dev.sluice.engine.queue.model.Backlog;
import dev.sluice.engine.scan.Sources;
import dev.sluice.engine.view.RemoteView;
import dev.sluice.remote.Remote;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.limit.RemoteStatus;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The remotes, as callers may see and change them. */
public final class RemoteControl {
    private final Map<String, Remote> remotes;
    private final RemoteStore store;
    private final ClaimStore claims;
    private final Node node;

    RemoteControl(Map<String, Remote> remotes, RemoteStore store, ClaimStore claims, Node node) {
        this.remotes = remotes;
        this.store = store;
        this.claims = claims;
        this.node = node;
    }

    public List<RemoteView> list() {
        List<Activity> activities = node.activities();
        return remotes.values().stream().map(remote -> view(remote, activities)).toList();
    }

    public RemoteView get(String name) {
        return view(named(name, Code.REMOTE_NOT_FOUND), node.activities());
    }

    /** Overrides a remote's limit on every node and across restarts; null goes back to the configured one. */
    public RemoteView override(String name, @Nullable Integer maxParallel) {
        named(name, Code.REMOTE_NOT_FOUND);
        if (maxParallel != null) {
            JobRequest.checkMaxParallel(maxParallel);
        }
        store.override(name, maxParallel);
        node.readRemotes();
        return get(name);
    }

    /** What waits for the remotes, on all nodes. A remote for which nothing waits is left out. */
    public List<Backlog> backlogs() {
        return claims.backlogs();
    }

    /** What this process has done for a remote since it started. The totals are live, and reading them never blocks. */
    public TransferCounters totals(String name) {
        named(name, Code.REMOTE_NOT_FOUND);
        return node.counters(name);
    }

    /** Rejects a remote that files cannot be sent to, and one that does not exist with this code. */
    void checkDestination(String name, Code ifUnknown) {
        if (!writable(named(name, ifUnknown))) {
            throw unsuitable("The remote '%s' is read-only: set 'writable: true' on it to send files there", name);
        }
    }

    void checkSource(Location from) {
        if (!Sources.isSource(named(from.remote(), Code.UNKNOWN_REMOTE))) {
            throw unsuitable("'from' must be on a file remote, which '%s' is not", from.remote());
        }
    }

    void checkWebhook(Location to) {
        if (!(named(to.remote(), Code.UNKNOWN_REMOTE) instanceof Capability.Webhooks)) {
            throw unsuitable("'notify' must be on an http remote, which '%s' is not", to.remote());
        }
    }

    private Remote named(String name, Code ifUnknown) {
        Remote remote = remotes.get(name);
        if (remote == null) {
            throw new Rejection(
                    ifUnknown,
                    "There is no remote '%s'. The remotes are: %s"
                            .formatted(Keys.abbreviate(name), String.join(", ", remotes.keySet())));
        }
        return remote;
    }

    private static Rejection unsuitable(String sentence, String name) {
        return new Rejection(Code.UNSUITABLE_REMOTE, sentence.replace("%s", name));
    }

    private static boolean writable(Remote remote) {
        return remote.as(Capability.Write.class).isPresent();
    }

    private static RemoteView view(Remote remote, List<Activity> activities) {
        String name = remote.settings().name();
        RemoteStatus status = remote.throttle().status();
        return new RemoteView(
                name,
                remote.settings().type(),
                writable(remote),
                status.maxParallel(),
                status.workingLimit(),
                activities.stream()
                        .mapToInt(node -> node.requests().getOrDefault(name, 0))
                        .sum(),
                EnumNames.of(status.state()),
                status.problem() == null ? null : status.problem().reason());
    }
}
