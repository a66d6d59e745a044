package dev.sluice.upload.dispatch;

import dev.sluice.upload.queue.ClaimStore;
import dev.sluice.upload.queue.LaneId;
import dev.sluice.upload.queue.Lease;
import dev.sluice.upload.queue.Steering;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Has a feeder for each of one remote's lanes with work, up to a fixed number. Beyond it the lanes take turns: the
 * dispatcher goes through them in the store, in passes, so memory does not grow with the number of open jobs.
 */
final class Dispatcher implements Feeder.Rotation {
    private static final int FEWEST_FEEDERS = 128;

    /** A pass can consist of lanes that only wait, and must then not spin. */
    private static final Duration BETWEEN_PASSES = Duration.ofMillis(100);

    private static final long FIRST_LANE = Long.MIN_VALUE;

    private final Equipment equipment;
    private final Lease lease;
    private final Recorder recorder;
    private final Outlet outlet;
    private final Loop loop = new Loop("dispatcher", this::step);

    // Changed only under this object's lock, so that a feeder cannot retire just as it is given work.
    private final Map<LaneId, Feeder> feeders = new ConcurrentHashMap<>();
    private boolean draining;
    private boolean passWanted = true;
    private volatile boolean crowded;

    // The loop's own. A pass ends at the last lane that there was when it began, so new jobs cannot make it endless.
    private final Deque<LaneId> page = new ArrayDeque<>();
    private boolean inPass;
    private long nextLane;
    private long lastLane;
    private Deadline nextPass = Deadline.in(Duration.ZERO);

    Dispatcher(Equipment equipment, Outlet outlet, Lease lease, Recorder recorder) {
        this.equipment = equipment;
        this.lease = lease;
        this.recorder = recorder;
        this.outlet = outlet;
    }

    Loop loop() {
        return loop;
    }

    Collection<Feeder> feeders() {
        return feeders.values();
    }

    synchronized void filesQueued(LaneId lane) {
        if (feeders.containsKey(lane) || lane.shared() || (!crowded && freePlaces() > 0)) {
            feed(lane);
        } else {
            wantPass();
        }
    }

    void changesMissed() {
        feeders().forEach(Feeder::changesMissed);
        wantPass();
    }

    synchronized void steer(LaneId lane, Steering steering) {
        Feeder feeder = feeders.get(lane);
        if (feeder != null) {
            feeder.steer(steering);
        }
    }

    /** Follows a change of the remote's limit. */
    void resize() {
        feeders().forEach(feeder -> feeder.lanes().apply());
        loop.wake();
    }

    /** Starts no more requests. Each feeder's loop ends when its open ones have. */
    void drain() {
        synchronized (this) {
            draining = true;
        }
        loop.stop();
        feeders().forEach(Feeder::drain);
    }

    @Override
    public boolean crowded() {
        return crowded;
    }

    @Override
    public synchronized boolean retire(Feeder feeder) {
        boolean retired = feeder.idle() && feeders.remove(feeder.id(), feeder);
        if (retired && crowded) {
            loop.wake();
        }
        return retired;
    }

    @Override
    public synchronized void requeue(Feeder feeder) {
        feeders.remove(feeder.id(), feeder);
        wantPass();
    }

    private synchronized void wantPass() {
        passWanted = true;
        loop.wake();
    }

    private int freePlaces() {
        return Math.max(FEWEST_FEEDERS, 2 * outlet.maxParallel()) - feeders.size();
    }

    private synchronized void feed(LaneId lane) {
        Feeder feeder = feeders.get(lane);
        if (feeder != null) {
            feeder.filesQueued();
        } else if (!draining) {
            feeder = new Feeder(equipment, lease, lane, outlet, recorder, this);
            feeders.put(lane, feeder);
            feeder.loop().start();
        }
    }

    private Duration step() {
        ClaimStore store = equipment.store().claims();
        if (!inPass) {
            synchronized (this) {
                if (!passWanted) {
                    crowded = false;
                    return Loop.UNTIL_WOKEN;
                }
                if (!nextPass.passed()) {
                    crowded &= freePlaces() <= 0;
                    return nextPass.left();
                }
                passWanted = false;
            }
            inPass = true;
            nextLane = FIRST_LANE;
            lastLane = Long.MAX_VALUE;
            nextPass = Deadline.in(BETWEEN_PASSES);
        }
        if (lastLane == Long.MAX_VALUE) {
            lastLane = store.lastLane();
        }
        if (page.isEmpty()) {
            page.addAll(store.lanes(outlet.remote().settings().name(), nextLane, FEWEST_FEEDERS));
            inPass = !page.isEmpty();
        }
        while (!page.isEmpty()) {
            LaneId lane = page.getFirst();
            if (lane.number() > lastLane) {
                page.clear();
                inPass = false;
            } else if (tryFeed(lane)) {
                nextLane = page.removeFirst().number() + 1;
            } else {
                return Loop.UNTIL_WOKEN;
            }
        }
        return Duration.ZERO;
    }

    /** If there is no place for the lane, the feeders are told that one waits. */
    private synchronized boolean tryFeed(LaneId lane) {
        if (feeders.containsKey(lane) || lane.shared() || freePlaces() > 0) {
            feed(lane);
            return true;
        }
        if (!crowded) {
            crowded = true;
            feeders().forEach(feeder -> feeder.loop().wake());
        }
        return false;
    }
}
