package dev.sluice.upload;

import dev.sluice.remote.FileSettings;
import dev.sluice.remote.Remote;
import dev.sluice.remote.RemoteStatus;
import dev.sluice.upload.dispatch.Equipment;
import dev.sluice.upload.dispatch.Node;
import dev.sluice.upload.dispatch.Totals;
import dev.sluice.upload.job.Code;
import dev.sluice.upload.job.JobRequest;
import dev.sluice.upload.job.Keys;
import dev.sluice.upload.job.Location;
import dev.sluice.upload.job.Rejection;
import dev.sluice.upload.job.RemoteView;
import dev.sluice.upload.job.Words;
import dev.sluice.upload.queue.Activity;
import dev.sluice.upload.queue.Backlog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The remotes, as callers may see and change them. */
public final class RemoteControl {
    private final Equipment equipment;
    private final Node node;

    RemoteControl(Equipment equipment, Node node) {
        this.equipment = equipment;
        this.node = node;
    }

    /** All of them. */
    public List<RemoteView> list() {
        List<Activity> activities = node.activities();
        return equipment.remotes().values().stream()
                .map(remote -> view(remote, activities))
                .toList();
    }

    /** One of them. */
    public RemoteView get(String name) {
        return view(named(name, Code.REMOTE_NOT_FOUND), node.activities());
    }

    /** Overrides a remote's limit on every node and across restarts; null goes back to the configured one. */
    public RemoteView override(String name, @Nullable Integer maxParallel) {
        named(name, Code.REMOTE_NOT_FOUND);
        if (maxParallel != null) {
            JobRequest.checkMaxParallel(maxParallel);
        }
        equipment.store().remotes().override(name, maxParallel);
        node.readRemotes();
        return get(name);
    }

    /** What waits for the remotes, on all nodes. A remote for which nothing waits is left out. */
    public List<Backlog> backlogs() {
        return equipment.store().claims().backlogs();
    }

    /** What this process has done for a remote since it started. The totals are live, and reading them never blocks. */
    public Totals totals(String name) {
        named(name, Code.REMOTE_NOT_FOUND);
        return node.totals(name);
    }

    /** Rejects a remote that files cannot be sent to, and one that does not exist with this code. */
    void checkDestination(String name, Code ifUnknown) {
        if (!writable(named(name, ifUnknown))) {
            throw unsuitable("The remote '%s' is read-only: set 'writable: true' on it to send files there", name);
        }
    }

    void checkSource(Location from) {
        if (!(named(from.remote(), Code.UNKNOWN_REMOTE).settings() instanceof FileSettings)) {
            throw unsuitable("'from' must be on a file remote, which '%s' is not", from.remote());
        }
    }

    void checkWebhook(Location to) {
        if (!(named(to.remote(), Code.UNKNOWN_REMOTE) instanceof Remote.Webhooks)) {
            throw unsuitable("'notify' must be on an http remote, which '%s' is not", to.remote());
        }
    }

    private Remote named(String name, Code ifUnknown) {
        Remote remote = equipment.remotes().get(name);
        if (remote == null) {
            throw new Rejection(
                    ifUnknown,
                    "There is no remote '%s'. The remotes are: %s"
                            .formatted(
                                    Keys.abbreviate(name),
                                    String.join(", ", equipment.remotes().keySet())));
        }
        return remote;
    }

    private static Rejection unsuitable(String sentence, String name) {
        return new Rejection(Code.UNSUITABLE_REMOTE, sentence.replace("%s", name));
    }

    private static boolean writable(Remote remote) {
        return !(remote.settings() instanceof FileSettings folder) || folder.writable();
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
                Words.of(status.state()),
                status.trouble() == null ? null : status.trouble().reason());
    }
}
