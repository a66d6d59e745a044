package dev.sluice.upload.dispatch;

import dev.sluice.upload.outage.CircuitBreaker;
import dev.sluice.upload.queue.Claim;
import dev.sluice.upload.queue.ClaimStore;
import dev.sluice.upload.queue.LaneId;
import dev.sluice.upload.queue.Lease;
import dev.sluice.upload.queue.Steering;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one lane supplied: it claims the next files while the earlier ones are being sent, and gives them back when
 * their job is paused or cancelled. While a circuit breaker holds its files, it claims only probes. It lives while its
 * lane has something to send or to wait for, or until its turn is over if other lanes wait for a feeder.
 */
final class Feeder {
    private static final int SMALLEST_BATCH = 8;
    private static final int LARGEST_BATCH = 1024;
    private static final Duration QUICK_BATCH = Duration.ofMillis(200);
    private static final Duration SLOW_BATCH = Duration.ofSeconds(2);
    private static final Duration RECHECK = Duration.ofMillis(20);

    /** The files that a lane of weight 1 claims in one turn. */
    private static final int TURN = 16;

    /** How long a turn lasts for a lane that is held. */
    private static final Duration HELD_TURN = Duration.ofSeconds(1);

    private final Equipment equipment;
    private final Lease lease;
    private final LaneId id;
    private final Outlet outlet;
    private final Recorder recorder;
    private final Rotation rotation;
    private final Lanes lanes;
    private final Window window;
    private final Loop loop;
    private final Deadline heldTurn = Deadline.in(HELD_TURN);

    /** Those of the sources that this lane has had files of, by the source's name. */
    private final Map<String, CircuitBreaker> sourceBreakers = new ConcurrentHashMap<>();

    /** How jobs in a shared lane were stopped during the latest claim, which may still have got their files. */
    private final Queue<Steering> stoppedMeanwhile = new ConcurrentLinkedQueue<>();

    private long claimedInTurn;
    private volatile int batch = SMALLEST_BATCH;
    private long lastClaimNanos = System.nanoTime() - SLOW_BATCH.toNanos();
    private long ticket = ThreadLocalRandom.current().nextLong();

    // Guarded by this.
    private boolean mayHaveFiles = true;
    private boolean mayBeSteered;
    private boolean blocked;
    private boolean pathsFreed;
    private @Nullable Instant nextRetry;

    /** How a feeder gives its place up. */
    interface Rotation {
        /** Whether other lanes wait for a feeder. */
        boolean crowded();

        /** Takes the feeder out of service if it is still {@link #idle}, and says whether it did. */
        boolean retire(Feeder feeder);

        /** Takes the feeder out of service, and gives its lane another turn later. */
        void requeue(Feeder feeder);
    }

    Feeder(Equipment equipment, Lease lease, LaneId id, Outlet outlet, Recorder recorder, Rotation rotation) {
        this.equipment = equipment;
        this.lease = lease;
        this.id = id;
        this.outlet = outlet;
        this.recorder = recorder;
        this.rotation = rotation;
        this.lanes = new Lanes(outlet, equipment.store().shared());
        this.window = new Window(id, lanes::admission, recorder, outlet.totals(), this::windowShrank);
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
            stoppedMeanwhile.add(steering);
            stop(steering);
        }
        loop.wake();
    }

    /** The names of the sources that this lane has had files of. */
    Set<String> sources() {
        return sourceBreakers.keySet();
    }

    private void stop(Steering steering) {
        Predicate<Claim> ofJob = claim -> claim.job().equals(steering.job());
        if (steering.mode() == Steering.Mode.PAUSE) {
            window.pause(ofJob);
        } else {
            window.withdraw(ofJob);
        }
    }

    /** Starts no more requests, and retires when the open ones have ended. */
    void drain() {
        lanes.close();
        loop.wake();
    }

    synchronized boolean idle() {
        return window.size() == 0 && idleOnceDrained();
    }

    private synchronized boolean idleOnceDrained() {
        boolean expectsFiles = mayHaveFiles || blocked || nextRetry != null;
        return !mayBeSteered && !(expectsFiles && lanes.mode() == Steering.Mode.RUN);
    }

    private void windowShrank() {
        if (window.unadmitted() <= batch / 2) {
            loop.wake();
        }
    }

    private Duration step() {
        stoppedMeanwhile.clear();
        if (takeMayBeSteered()) {
            claim(0, null);
        }
        Steering.Mode mode = lanes.mode();
        // A pause lets open requests end. Only then are the files behind them given back, so none is cut short.
        if (mode == Steering.Mode.CANCEL
                || (mode == Steering.Mode.PAUSE && lanes.requests().active() == 0)) {
            window.withdraw(_ -> true);
        }
        if (idle() && rotation.retire(this)) {
            return end();
        }
        if (mode != Steering.Mode.RUN || recorder.behind()) {
            breakers().forEach(breaker -> breaker.leave(id));
            return RECHECK;
        }
        Optional<CircuitBreaker> open =
                breakers().filter(CircuitBreaker::isOpen).findFirst();
        Duration wait = untilFilesAreDue();
        if (!id.shared() && rotation.crowded() && !idleOnceDrained() && turnIsOver(open.isPresent(), wait)) {
            breakers().forEach(breaker -> breaker.leave(id));
            if (window.size() > 0) {
                return HELD_TURN;
            }
            rotation.requeue(this);
            return end();
        }
        if (open.isPresent()) {
            breakers().filter(other -> !other.equals(open.get())).forEach(other -> other.leave(id));
            return probe(open.get(), wait);
        }
        if (window.unadmitted() > batch / 2) {
            return Loop.UNTIL_WOKEN;
        }
        if (!wait.isPositive()) {
            claim(nextBatch(), null);
        }
        return wait;
    }

    private Duration probe(CircuitBreaker breaker, Duration untilFilesAreDue) {
        if (untilFilesAreDue.isPositive()) {
            breaker.pass(id);
            return Collections.min(List.of(untilFilesAreDue, HELD_TURN));
        }
        breaker.tryProbe(id, loop::wake).ifPresent(probe -> claim(1, probe));
        return HELD_TURN;
    }

    private boolean turnIsOver(boolean held, Duration untilFilesAreDue) {
        return claimedInTurn >= (long) TURN * lanes.steering().weight()
                || (held ? heldTurn.passed() : untilFilesAreDue.isPositive());
    }

    private Duration end() {
        breakers().forEach(breaker -> breaker.leave(id));
        loop.stop();
        return Duration.ZERO;
    }

    private Stream<CircuitBreaker> breakers() {
        return Stream.concat(Stream.of(outlet.outages().breaker()), sourceBreakers.values().stream());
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

    private void claim(int most, CircuitBreaker.@Nullable Probe probe) {
        // The flags are cleared before the store is asked, so that news which comes meanwhile is kept.
        synchronized (this) {
            mayHaveFiles = false;
            pathsFreed = false;
        }
        ClaimStore.Claimed claimed;
        try {
            ClaimStore store = equipment.store().claims();
            claimed = probe == null
                    ? store.claim(lease, id, outlet.place(), most, ticket)
                    : store.claimProbe(lease, id, outlet.place(), probe.avoid(), ticket);
        } catch (RuntimeException e) {
            if (probe != null) {
                probe.close();
            }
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
            if (claim.origin() instanceof Claim.OnRemote origin && !sourceBreakers.containsKey(origin.remote())) {
                outlet.outages()
                        .sourceBreaker(claim)
                        .ifPresent(breaker -> sourceBreakers.put(origin.remote(), breaker));
            }
            window.add(new Transfer(equipment, lease, outlet, lanes.requests(), claim, probe));
        }
        claimedInTurn += claimed.claims().size();
        stoppedMeanwhile.forEach(this::stop);
        if (probe != null && claimed.claims().isEmpty()) {
            probe.close();
        }
    }
}
