package dev.sluice.upload.dispatch;

import dev.sluice.remote.Remote;
import dev.sluice.upload.job.Rejection;
import dev.sluice.upload.queue.Change;
import dev.sluice.upload.queue.ChoreStore;
import dev.sluice.upload.queue.LaneId;
import dev.sluice.upload.queue.Lease;
import dev.sluice.upload.queue.Steering;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;

/** All that a node does under one lease. Nothing of it outlives the shift, so nothing can act on an ended lease. */
final class Shift {
    private static final Logger LOG = Logger.getLogger(Shift.class);

    /** How long to wait for things that have been told to stop. */
    private static final Duration WIND_UP = Duration.ofSeconds(5);

    private static final Duration CHORES_AT_LEAST_EVERY = Duration.ofMinutes(1);

    private final Equipment equipment;
    private final Lease lease;
    private final Recorder recorder;
    private final Map<String, Dispatcher> dispatchers = new HashMap<>();
    private final Scanner scanner;
    private final Map<String, Courier> couriers = new HashMap<>();
    private final Loop chores = new Loop("chores", this::doChores);

    Shift(Equipment equipment, Map<String, Outlet> outlets, Lease lease) {
        this.equipment = equipment;
        this.lease = lease;
        this.recorder = new Recorder(equipment.store().claims(), lease);
        outlets.forEach((name, outlet) -> dispatchers.put(name, new Dispatcher(equipment, outlet, lease, recorder)));
        this.scanner = new Scanner(equipment, lease);
        equipment.remotes().forEach((name, remote) -> {
            if (remote instanceof Remote.Webhooks || remote instanceof Remote.Multipart) {
                couriers.put(name, new Courier(equipment, lease, remote));
            }
        });
    }

    Lease lease() {
        return lease;
    }

    List<Feeder> feeders() {
        return dispatchers.values().stream()
                .flatMap(dispatcher -> dispatcher.feeders().stream())
                .toList();
    }

    Scanner scanner() {
        return scanner;
    }

    /** Follows a change of some remote's limit. */
    void resize() {
        dispatchers.values().forEach(Dispatcher::resize);
    }

    void start() {
        recorder.loop().start();
        dispatchers.values().forEach(dispatcher -> dispatcher.loop().start());
        scanner.loop().start();
        chores.start();
        couriers.values().forEach(courier -> courier.loop().start());
    }

    void hear(Change change) {
        switch (change) {
            case Change.Queued(LaneId lane) -> dispatcher(lane).ifPresent(it -> it.filesQueued(lane));
            case Change.Steered(LaneId lane, Steering steering) ->
                dispatcher(lane).ifPresent(it -> it.steer(lane, steering));
            case Change.PathsFreed() -> feeders().forEach(Feeder::pathsFreed);
            case Change.ScanWanted() -> scanner.loop().wake();
            case Change.ChoreWanted() -> chores.wake();
            case Change.Posted(String remote) ->
                Optional.ofNullable(couriers.get(remote))
                        .ifPresent(courier -> courier.loop().wake());
            case Change.Missed() -> {
                dispatchers.values().forEach(Dispatcher::changesMissed);
                couriers.values().forEach(courier -> courier.loop().wake());
                List.of(scanner.loop(), chores).forEach(Loop::wake);
            }
            case Change.Finished _, Change.RemoteChanged _ -> {}
        }
    }

    /** Lets open requests end for as long as {@code grace}, cuts the rest, records it all and gives the lease back. */
    void end(Duration grace) throws InterruptedException {
        Deadline graceOver = Deadline.in(grace);
        dispatchers.values().forEach(Dispatcher::drain);
        scanner.stop(Deadline.in(WIND_UP));
        if (!awaitFeeders(graceOver)) {
            feeders().forEach(feeder -> feeder.window().withdraw(_ -> true));
            awaitFeeders(Deadline.in(WIND_UP));
            feeders().forEach(feeder -> feeder.loop().stop());
        }
        for (Loop loop : List.of(recorder.loop(), chores)) {
            loop.stop();
            loop.join(Deadline.in(WIND_UP));
        }
        try {
            recorder.flush();
            stopCouriers(Deadline.in(grace.compareTo(WIND_UP) < 0 ? grace : WIND_UP));
            equipment.store().leases().leave(lease);
        } catch (Rejection e) {
            stopCouriers(Deadline.in(Duration.ZERO));
            LOG.warnf("The last files may be sent again: %s", e.detail());
        }
    }

    private void stopCouriers(Deadline deadline) throws InterruptedException {
        for (Courier courier : couriers.values()) {
            courier.stop(deadline);
        }
    }

    private boolean awaitFeeders(Deadline deadline) throws InterruptedException {
        boolean ended = true;
        for (Feeder feeder : feeders()) {
            ended &= feeder.loop().join(deadline);
        }
        return ended;
    }

    private Optional<Dispatcher> dispatcher(LaneId lane) {
        return Optional.ofNullable(dispatchers.get(lane.remote()));
    }

    private Duration doChores() {
        ChoreStore store = equipment.store().chores();
        boolean more = store.cancelFiles();
        more |= store.forgetFinishedBefore(equipment.clock().instant().minus(equipment.keepFinished()));
        more |= store.purgeForgotten();
        more |= store.discardBodies(equipment.spool()::delete);
        return more ? Duration.ZERO : Collections.min(List.of(equipment.keepFinished(), CHORES_AT_LEAST_EVERY));
    }
}
