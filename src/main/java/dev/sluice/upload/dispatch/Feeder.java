package dev.sluice.upload.dispatch;

import dev.sluice.remote.Place;

import dev.sluice.remote.Remote;
import dev.sluice.upload.queue.Claim;
import dev.sluice.upload.queue.ClaimStore;
import dev.sluice.upload.queue.LaneId;
import dev.sluice.upload.queue.Lease;
import dev.sluice.upload.queue.Steering;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one lane supplied: it claims the next files while the earlier ones are being sent, and gives them back when
 * their job is paused or cancelled. It lives only while its lane has something to send or to wait for.
 */
final class Feeder {
    private static final int SMALLEST_BATCH = 8;
    private static final int LARGEST_BATCH = 1024;
    private static final Duration QUICK_BATCH = Duration.ofMillis(200);
    private static final Duration SLOW_BATCH = Duration.ofSeconds(2);
    private static final Duration RECHECK = Duration.ofMillis(20);

    private final Equipment equipment;
    private final Lease lease;
    private final LaneId id;
    private final Remote remote;
    private final Place place;
    private final Recorder recorder;
    private final Predicate<Feeder> retire;
    private final Lanes lanes;
    private final Window window;
    private final Loop loop;

    private volatile int batch = SMALLEST_BATCH;
    private long lastClaimNanos = System.nanoTime() - SLOW_BATCH.toNanos();
    private long ticket = ThreadLocalRandom.current().nextLong();

    // Guarded by this.
    private boolean mayHaveFiles = true;
    private boolean mayBeSteered;
    private boolean blocked;
    private boolean pathsFreed;
    private @Nullable Instant nextRetry;

    /** {@code retire} takes this feeder out of service if it is still {@link #idle}, and says whether it did. */
    Feeder(Equipment equipment, Lease lease, LaneId id, Outlet outlet, Recorder recorder, Predicate<Feeder> retire) {
        this.equipment = equipment;
        this.lease = lease;
        this.id = id;
        this.remote = outlet.remote();
        this.place = outlet.place();
        this.recorder = recorder;
        this.retire = retire;
        this.lanes = new Lanes(outlet, equipment.store().shared());
        this.window = new Window(lanes.admission(), recorder, outlet.totals(), this::windowShrank);
        this.loop = new Loop("feeder", this::step);
    }

    LaneId id() {
        return id;
    }

    Lanes lanes() {
        return lanes;
    }

    Window window() {
        return window;
    }

    Loop loop() {
        return loop;
    }

    synchronized void filesQueued() {
        mayHaveFiles = true;
        loop.wake();
    }

    synchronized void changesMissed() {
        mayBeSteered = true;
        filesQueued();
    }

    synchronized void pathsFreed() {
        pathsFreed = true;
        if (blocked) {
            loop.wake();
        }
    }

    void steer(Steering steering) {
        if (!id.shared()) {
            lanes.steer(steering);
        } else if (steering.mode() != Steering.Mode.RUN) {
            window.withdraw(claim -> claim.job().equals(steering.job()));
        }
        loop.wake();
    }

    /** Starts no more requests, and retires when the open ones have ended. */
    void drain() {
        lanes.close();
        loop.wake();
    }

    synchronized boolean idle() {
        boolean expectsFiles = mayHaveFiles || blocked || nextRetry != null;
        return window.size() == 0 && !mayBeSteered && !(expectsFiles && lanes.mode() == Steering.Mode.RUN);
    }

    private void windowShrank() {
        if (window.unadmitted() <= batch / 2) {
            loop.wake();
        }
    }

    private Duration step() {
        if (takeMayBeSteered()) {
            claim(0);
        }
        Steering.Mode mode = lanes.mode();
        // A pause lets open requests end. Only then are the files behind them given back, so none is cut short.
        if (mode == Steering.Mode.CANCEL
                || (mode == Steering.Mode.PAUSE && lanes.requests().active() == 0)) {
            window.withdraw(_ -> true);
        }
        if (idle() && retire.test(this)) {
            loop.stop();
            return Duration.ZERO;
        }
        if (mode != Steering.Mode.RUN || recorder.behind()) {
            return RECHECK;
        }
        if (window.unadmitted() > batch / 2) {
            return Loop.UNTIL_WOKEN;
        }
        Duration wait = untilFilesAreDue();
        if (!wait.isPositive()) {
            claim(nextBatch());
        }
        return wait;
    }

    private synchronized boolean takeMayBeSteered() {
        boolean was = mayBeSteered;
        mayBeSteered = false;
        return was;
    }

    private synchronized Duration untilFilesAreDue() {
        if (mayHaveFiles || (blocked && pathsFreed)) {
            return Duration.ZERO;
        }
        return nextRetry == null
                ? Loop.UNTIL_WOKEN
                : Duration.between(equipment.clock().instant(), nextRetry);
    }

    /** Follows the lane's pace, so that the window holds about a second of work at most, however large the files. */
    private int nextBatch() {
        long sinceLast = System.nanoTime() - lastClaimNanos;
        lastClaimNanos += sinceLast;
        if (sinceLast < QUICK_BATCH.toNanos()) {
            batch = Math.min(batch * 2, LARGEST_BATCH);
        } else if (sinceLast > SLOW_BATCH.toNanos()) {
            batch = Math.max(batch / 2, SMALLEST_BATCH);
        }
        return batch;
    }

    private void claim(int most) {
        // The flags are cleared before the store is asked, so that news which comes meanwhile is kept.
        synchronized (this) {
            mayHaveFiles = false;
            pathsFreed = false;
        }
        ClaimStore.Claimed claimed;
        try {
            claimed = equipment
                    .store()
                    .claims()
                    .claim(lease, id, place, most, ticket);
        } catch (RuntimeException e) {
            changesMissed();
            throw e;
        }
        ticket++;
        synchronized (this) {
            mayHaveFiles |= claimed.claims().size() >= most;
            blocked = claimed.blocked();
            nextRetry = claimed.nextRetry();
        }
        if (claimed.steering() != null) {
            lanes.steer(claimed.steering());
        }
        for (Claim claim : claimed.claims()) {
            window.add(new Transfer(equipment, lease, remote, lanes.requests(), claim));
        }
    }
}
