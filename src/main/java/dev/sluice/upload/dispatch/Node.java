package dev.sluice.upload.dispatch;

import dev.sluice.remote.Place;
import dev.sluice.remote.Remote;
import dev.sluice.remote.RemoteSettings;
import dev.sluice.upload.job.Job;
import dev.sluice.upload.outage.CircuitBreaker;
import dev.sluice.upload.outage.SourceBreakers;
import dev.sluice.upload.queue.Activity;
import dev.sluice.upload.queue.Store;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** This process's part in the work. It holds a lease, works a shift under it, and knows what is being sent. */
public final class Node {
    private static final Logger LOG = Logger.getLogger(Node.class);

    private final Equipment equipment;
    private final Store store;
    private final Map<String, Outlet> outlets = new HashMap<>();
    private final SourceBreakers sourceBreakers;
    private final RemoteNews remoteNews;
    private final @Nullable Heartbeat heartbeat;
    private final ReentrantLock changingShift = new ReentrantLock();
    private volatile @Nullable Shift shift;
    private volatile boolean stopping;

    /** A node that does nothing until it is started. */
    public Node(Equipment equipment) {
        this.equipment = equipment;
        this.store = equipment.store();
        List<RemoteSettings> all =
                equipment.remotes().values().stream().map(Remote::settings).toList();
        this.sourceBreakers = new SourceBreakers(all, equipment.sources());
        equipment
                .remotes()
                .forEach((name, remote) ->
                        outlets.put(name, new Outlet(remote, Place.of(remote.settings(), all), sourceBreakers)));
        this.remoteNews = new RemoteNews(equipment, this::resize);
        this.heartbeat = store.shared() ? new Heartbeat(equipment, this) : null;
        store.listen(change -> shift().ifPresent(current -> current.hear(change)));
        remoteNews.read();
    }

    /** Takes up whatever work the store has, that of a crashed process included. */
    public void start() {
        remoteNews.loop().start();
        beginShift();
        if (heartbeat != null) {
            heartbeat.start();
        }
    }

    /** Lets open requests end for as long as {@code grace}, and hands everything else back. */
    public void stop(Duration grace) throws InterruptedException {
        stopping = true;
        changingShift.lockInterruptibly();
        try {
            endShift(grace);
        } finally {
            changingShift.unlock();
            remoteNews.loop().stop();
            if (heartbeat != null) {
                heartbeat.stop();
            }
        }
    }

    /** Whether the node is working, and in touch with its store. */
    public boolean ready() {
        return shift != null && !stopping && store.writable() && (heartbeat == null || heartbeat.healthy());
    }

    /** What every node is doing, this one first. */
    public List<Activity> activities() {
        return Stream.concat(Stream.of(activity()), store.leases().others().stream())
                .toList();
    }

    /** Applies what the store knows of the remotes, without waiting to hear of it. */
    public void readRemotes() {
        remoteNews.read();
    }

    /** What this process has done for a configured remote since it started. */
    public Totals totals(String remote) {
        return Objects.requireNonNull(outlets.get(remote), remote).totals();
    }

    /** Why a job waits for its source on this node, if it does. */
    public Optional<String> sourceOutage(Job job) {
        Stream<String> sources = job.from() != null
                ? Stream.of(job.from().remote())
                : shift().stream()
                        .flatMap(current -> current.feeders().stream())
                        .filter(feeder -> feeder.lanes().steering().job().equals(job.id()))
                        .flatMap(feeder -> feeder.sources().stream());
        return sources.flatMap(name -> shift()
                        .flatMap(current -> current.scanner().waitsFor(job.id()))
                        .or(() -> sourceBreakers
                                .of(name)
                                .flatMap(CircuitBreaker::reason)
                                .filter(_ -> job.files().queued() > 0))
                        .map(reason -> "Waiting for the source '%s': %s".formatted(name, reason))
                        .stream())
                .findFirst();
    }

    Optional<Shift> shift() {
        return Optional.ofNullable(shift);
    }

    /** Drops all that was begun under a lease that has ended, and only then takes another. */
    void rejoin() throws InterruptedException {
        changingShift.lockInterruptibly();
        try {
            if (!stopping) {
                shift().ifPresent(
                                _ -> LOG.warn("This node's lease has expired; it gives up its files and joins again"));
                endShift(Duration.ZERO);
                beginShift();
            }
        } finally {
            changingShift.unlock();
        }
    }

    Activity activity() {
        var requests = new HashMap<String, Integer>();
        equipment
                .remotes()
                .forEach((name, remote) ->
                        requests.put(name, remote.throttle().gate().active()));
        // A file that has just given up its slot can still look active beside the one that got it.
        List<Activity.Sending> files = shift().stream()
                .flatMap(current -> current.feeders().stream())
                .flatMap(feeder -> feeder.window()
                        .sending()
                        .limit(feeder.lanes().requests().active()))
                .toList();
        return new Activity(files, requests);
    }

    private void resize() {
        outlets.values().forEach(Outlet::resize);
        shift().ifPresent(Shift::resize);
    }

    private void beginShift() {
        var next = new Shift(equipment, outlets, store.leases().join(Heartbeat.LEASE));
        shift = next;
        next.start();
    }

    private void endShift(Duration grace) throws InterruptedException {
        Shift last = shift;
        if (last != null) {
            last.end(grace);
        }
        shift = null;
    }
}
