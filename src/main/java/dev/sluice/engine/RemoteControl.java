package dev.sluice.engine;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.concurrent.reactor.Fiber;
import dev.sluice.engine.caller.Caller;
import dev.sluice.engine.caller.Owner;
import dev.sluice.engine.dispatch.TransferCounters;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.EnumNames;
import dev.sluice.engine.job.JobRequest;
import dev.sluice.engine.job.Keys;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.node.Node;
import dev.sluice.engine.plan.RetryingRequester;
import dev.sluice.engine.queue.RemoteStore;
import dev.sluice.engine.queue.Store;
import dev.sluice.engine.queue.model.Activity;
import dev.sluice.engine.queue.model.Backlog;
import dev.sluice.engine.source.Filter;
import dev.sluice.engine.source.FolderPage;
import dev.sluice.engine.source.ListingPage;
import dev.sluice.engine.source.RemoteFile;
import dev.sluice.engine.source.SourceTree;
import dev.sluice.engine.source.Sources;
import dev.sluice.engine.view.Listing;
import dev.sluice.engine.view.RemoteView;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Requester;
import dev.sluice.remote.limit.RemoteStatus;
import dev.sluice.remote.settings.Permission;
import jakarta.ws.rs.DELETE;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The remotes, as callers may see and change them. */
public final class RemoteControl {
    private static final Duration LISTING_TIMEOUT = Duration.ofSeconds(30);

    private final Sources sources;
    private final Store store;
    private final Node node;

    RemoteControl(Sources sources, Store store, Node node) {
        this.sources = sources;
        this.store = store;
        this.node = node;
    }

    public List<RemoteView> list() {
        List<Activity> activities = node.activities();
        return sources.remotes().values().stream()
                .map(remote -> view(remote, activities))
                .toList();
    }

    public RemoteView get(String name) {
        return view(named(name), node.activities());
    }

    /** A remote as one caller may see it. One on which it has no grant is refused, whether or not it exists. */
    public RemoteView get(Caller caller, String name) {
        if (!caller.knows(name)) {
            throw new Rejection(
                    Code.FORBIDDEN,
                    "The caller '%s' has no grant on '%s'".formatted(caller.name(), Keys.abbreviate(name)));
        }
        return get(name).shownTo(caller);
    }

    /** Overrides a remote's limit on every node and across restarts. Null, or the configured limit, ends the override. */
    public RemoteView override(String name, @Nullable Integer maxParallel) {
        Integer configured = named(name).settings().limits().maxParallel();
        if (maxParallel != null) {
            JobRequest.checkMaxParallel(maxParallel);
        }
        store.remotes().override(name, configured.equals(maxParallel) ? null : maxParallel);
        node.readRemotes();
        return get(name);
    }

    /** Starts no more requests to a remote, on any node and across restarts, or ends that. Open ones end as they would have. */
    public RemoteView setPaused(String name, boolean paused) {
        named(name);
        if (paused) {
            store.leases().excludeOlderNodes();
        }
        store.remotes().setPaused(name, paused);
        node.readRemotes();
        return get(name);
    }

    /** Lets the jobs that were made while a remote had another address go on with the one that it has now. */
    public RemoteView adopt(String name) {
        named(name);
        store.pins().adopt(name);
        return get(name);
    }

    /** The last delivery to a path below a remote's root, by any job. It makes no request. */
    public RemoteStore.LastDelivery lastDelivery(String name, String path) {
        return lastDelivery(Caller.OPERATOR, name, path);
    }

    /** A caller that may only write there learns of its own deliveries alone, and none learns of another's job. */
    public RemoteStore.LastDelivery lastDelivery(Caller caller, String name, String path) {
        Location file = new Location(name, "").resolve(path);
        boolean reads = caller.may(Permission.READ, file);
        if (!reads) {
            caller.require(Permission.WRITE, file);
        }
        named(name);
        return store.remotes()
                .lastDelivery(node.place(name), path)
                .flatMap(last -> isOwn(caller, last.job())
                        ? Optional.of(last)
                        : Optional.of(last.withoutJob()).filter(_ -> reads))
                .orElseThrow(() -> new Rejection(
                        Code.DELIVERY_NOT_FOUND, "No delivery of '%s' is on record".formatted(Keys.abbreviate(path))));
    }

    /** What waits for the remotes, on all nodes. A remote for which nothing waits is left out. */
    public List<Backlog> backlogs() {
        return store.claims().backlogs();
    }

    /** By the name of their remote, how many jobs have a webhook whose last attempt failed. */
    public Map<String, Long> failingWebhooks() {
        return store.outbox().failingWebhooks();
    }

    /** What this process has done for a remote since it started. The totals are live, and reading them never blocks. */
    public TransferCounters totals(String name) {
        named(name);
        return node.counters(name);
    }

    /**
     * A page of the files below a folder of a remote, in the order of their keys, which start at the remote's root. Call
     * it on a fiber.
     */
    public Listing<RemoteFile> files(Caller caller, Location folder, int limit, @Nullable String cursor)
            throws InterruptedException {
        Remote remote = listable(caller, folder);
        String after = Listing.place(cursor).orElse("");
        int size = Listing.checkLimit(limit) + 1;
        List<RemoteFile> found = inTime(() ->
                ListingPage.read((Capability.Browse) remote, allOf(folder), after, size, requester(caller, remote)));
        return Listing.of(found, limit, RemoteFile::key);
    }

    /** As {@link #files}, but of the folder alone, with its subfolders in the place of what they hold. */
    public FolderPage.Page folder(Caller caller, Location folder, int limit, @Nullable String cursor)
            throws InterruptedException {
        Remote remote = listable(caller, folder);
        String after = Listing.place(cursor).orElse("");
        Listing.checkLimit(limit);
        return inTime(() ->
                FolderPage.read((Capability.Browse) remote, allOf(folder), after, limit, requester(caller, remote)));
    }

    private Remote listable(Caller caller, Location folder) {
        caller.require(Permission.READ, folder);
        Remote remote = named(folder.remote());
        JobChecks.require(remote, Capability.Browse.class, Permission.READ);
        return remote;
    }

    private SourceTree allOf(Location folder) throws FailureException {
        return sources.treeAt(folder, new Filter(List.of(), List.of()));
    }

    private static <T> T inTime(Callable<T> listing) throws InterruptedException {
        try {
            return Fiber.start(listing).timeout(LISTING_TIMEOUT).await();
        } catch (CompletionException e) {
            throw e.getCause() instanceof FailureException failed
                    ? new Rejection(
                            Code.UPSTREAM_FAILED,
                            "The remote cannot be listed: " + failed.failure().reason())
                    : new Rejection(
                            Code.UPSTREAM_TIMEOUT,
                            "The remote was not listed within %d s".formatted(LISTING_TIMEOUT.toSeconds()));
        }
    }

    private boolean isOwn(Caller caller, @Nullable String job) {
        return caller.isOperator()
                || (job != null
                        && store.jobs()
                                .size(job)
                                .filter(found -> caller.owns(found.caller()))
                                .isPresent());
    }

    /** Has a listing take its turns as its caller's jobs do. */
    private static Requester requester(Caller caller, Remote remote) {
        Requester retrying = RetryingRequester.ofCaller(remote, Duration.ofSeconds(2));
        Lane lane = remote.throttle().gate().lane(Owner.groupOf(caller.name()));
        return new Requester() {
            @Override
            public <T> T call(Call<T> call) throws FailureException, InterruptedException {
                return retrying.call(_ -> call.make(lane));
            }
        };
    }

    private Remote named(String name) {
        return JobChecks.named(sources, name, Code.REMOTE_NOT_FOUND);
    }

    private static boolean may(Remote remote, Permission permission) {
        Class<? extends Capability> capability = switch (permission) {
            case READ -> Capability.Read.class;
            case WRITE -> Capability.Write.class;
            case DELETE -> Capability.Delete.class;
        };
        return Sources.obstacle(remote, capability, permission).isEmpty();
    }

    private static RemoteView view(Remote remote, List<Activity> activities) {
        String name = remote.settings().name();
        RemoteStatus status = remote.throttle().shownStatus();
        return new RemoteView(
                name,
                remote.settings().type(),
                may(remote, Permission.WRITE),
                Stream.of(Permission.values())
                        .filter(it -> may(remote, it))
                        .map(Permission::word)
                        .toList(),
                Sources.obstacle(remote, Capability.Browse.class, Permission.READ)
                        .isEmpty(),
                status.maxParallel(),
                remote.settings().limits().maxParallel(),
                status.workingLimit(),
                activities.stream()
                        .mapToInt(node -> node.requests().getOrDefault(name, 0))
                        .sum(),
                EnumNames.of(status.state()),
                remote.throttle().paused(),
                status.problem() == null ? null : status.problem().reason(),
                remote.throttle().lastError().orElse(null));
    }
}
