package dev.sluice.upload.dispatch;

import dev.sluice.upload.queue.LaneId;
import dev.sluice.upload.queue.Lease;
import dev.sluice.upload.queue.Steering;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Has a feeder for each lane with work, and passes the store's news to the ones that it concerns. */
final class Dispatcher {
    private final Equipment equipment;
    private final Lease lease;
    private final Recorder recorder;
    private final Map<String, Outlet> outlets;

    // Changed only under this object's lock, so that a feeder cannot retire just as it is given work.
    private final Map<LaneId, Feeder> feeders = new ConcurrentHashMap<>();
    private boolean draining;

    Dispatcher(Equipment equipment, Map<String, Outlet> outlets, Lease lease, Recorder recorder) {
        this.equipment = equipment;
        this.lease = lease;
        this.recorder = recorder;
        this.outlets = outlets;
    }

    Collection<Feeder> feeders() {
        return feeders.values();
    }

    synchronized void filesQueued(LaneId lane) {
        Feeder feeder = feeders.get(lane);
        Outlet outlet = outlets.get(lane.remote());
        if (feeder != null) {
            feeder.filesQueued();
        } else if (outlet != null && !draining) {
            feeder = new Feeder(equipment, lease, lane, outlet, recorder, this::retire);
            feeders.put(lane, feeder);
            feeder.loop().start();
        }
    }

    synchronized void steer(LaneId lane, Steering steering) {
        Feeder feeder = feeders.get(lane);
        if (feeder != null) {
            feeder.steer(steering);
        }
    }

    /** Follows a change of some remote's limit. */
    void resize() {
        feeders().forEach(feeder -> feeder.lanes().apply());
    }

    /** Starts no more requests, waits for the open ones until the deadline, and says whether they have all ended. */
    boolean drain(Deadline deadline) throws InterruptedException {
        synchronized (this) {
            draining = true;
        }
        feeders().forEach(Feeder::drain);
        boolean drained = true;
        for (Feeder feeder : feeders()) {
            drained &= feeder.loop().join(deadline);
        }
        return drained;
    }

    /** Cuts the open requests. */
    void withdraw() {
        feeders().forEach(feeder -> feeder.window().withdraw(_ -> true));
    }

    private synchronized boolean retire(Feeder feeder) {
        return feeder.idle() && feeders.remove(feeder.id(), feeder);
    }
}
