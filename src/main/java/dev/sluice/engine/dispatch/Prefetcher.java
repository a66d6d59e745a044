package dev.sluice.engine.dispatch;

import dev.sluice.engine.background.BackgroundTask;
import dev.sluice.engine.background.Deadline;
import dev.sluice.engine.background.EngineClock;
import dev.sluice.engine.outage.CircuitBreaker;
import dev.sluice.engine.outage.Outages;
import dev.sluice.engine.queue.ClaimStore;
import dev.sluice.engine.queue.model.Claim;
import dev.sluice.engine.queue.model.LaneId;
import dev.sluice.engine.queue.model.Lease;
import dev.sluice.engine.queue.model.Outcome;
import dev.sluice.engine.queue.model.Steering;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Lock;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one lane supplied: it claims the next files while the earlier ones are being sent, and gives them back when
 * their job is paused or cancelled. While a circuit breaker holds its files, it claims only probes. It lives while its
 * lane has something to send or to wait for, or until its turn is over if other lanes wait for a prefetcher.
 */
public final class Prefetcher extends BackgroundTask {
    private static final int MIN_BATCH = 8;
    private static final int MAX_BATCH = 1024;
    private static final Duration QUICK_BATCH = Duration.ofMillis(200);
    private static final Duration SLOW_BATCH = Duration.ofSeconds(2);
    private static final Duration RECHECK = Duration.ofMillis(20);

    /** The files that a lane of weight 1 claims in one turn. */
    private static final int TURN = 16;

    private static final Duration HELD_TURN = Duration.ofSeconds(1);

    private final ClaimStore store;
    private final EngineClock clock;
    private final Lease lease;
    private final LaneId id;
    private final TransferTarget target;

    private final Transfer.Factory transfers;
    private final OutcomeRecorder recorder;
    private final Rotation rotation;
    private final LaneRegistry registry;
    private final JobLanes lanes;
    private final TransferWindow window;
    private final Deadline heldTurn;

    private final Set<String> sources = ConcurrentHashMap.newKeySet();

    /** How jobs in a shared lane were stopped during the latest claim, which may still have got their files. */
    private final Queue<Steering> stoppedMeanwhile = new ConcurrentLinkedQueue<>();

    private long claimedInTurn;
    private volatile int batch = MIN_BATCH;
    private long lastClaimNanos;
    private long ticket = ThreadLocalRandom.current().nextLong();

    // Guarded by this.
    private boolean mayHaveFiles = true;
    private boolean mayBeSteered;
    private boolean blocked;
    private boolean pathsFreed;
    private @Nullable Instant nextRetry;

    /** How a prefetcher gives its place up. */
    public interface Rotation {
        /** Whether other lanes wait for a prefetcher. */
        boolean crowded();

        /** Takes the prefetcher out of service if it is still {@link #idle}, and says whether it did. */
        boolean retire(Prefetcher prefetcher);

        /** Takes the prefetcher out of service, and gives its lane another turn later. */
        void requeue(Prefetcher prefetcher);
    }

    public Prefetcher(
            ClaimStore store,
            Lease lease,
            LaneId id,
            TransferTarget target,
            LaneRegistry registry,
            Transfer.Factory transfers,
            OutcomeRecorder recorder,
            Rotation rotation,
            EngineClock clock) {
        super("prefetcher");
        this.store = store;
        this.lease = lease;
        this.id = id;
        this.target = target;
        this.transfers = transfers;
        this.recorder = recorder;
        this.rotation = rotation;
        this.clock = clock;
        this.registry = registry;
        lanes = registry.acquire(id);
        window = new TransferWindow(lanes, this::ended, this::windowShrank);
        heldTurn = clock.in(HELD_TURN);
        lastClaimNanos = clock.nanos() - SLOW_BATCH.toNanos();
    }

    public LaneId id() {
        return id;
    }

    public JobLanes lanes() {
        return lanes;
    }

    public TransferWindow window() {
        return window;
    }

    synchronized void filesQueued() {
        mayHaveFiles = true;
        wake();
    }

    synchronized void changesMissed() {
        mayBeSteered = true;
        filesQueued();
    }

    public synchronized void pathsFreed() {
        pathsFreed = true;
        if (blocked) {
            wake();
        }
    }

    void steer(Steering steering) {
        if (!id.shared()) {
            lanes.steer(steering);
        } else if (steering.mode() != Steering.Mode.RUN) {
            stoppedMeanwhile.add(steering);
            stopFilesOf(steering);
        }
        wake();
    }

    /** The names of the sources that this lane has had files of. */
    public Set<String> sources() {
        return sources;
    }

    /** Gives back the files to or from these remotes, each once its open requests have ended, and tells when all are. */
    public CompletableFuture<?> releaseFilesOf(Set<String> remotes) {
        return window.release(claim -> remotes.contains(id.remote())
                || (claim.origin() instanceof Claim.OnRemote origin && remotes.contains(origin.remote())));
    }

    private void stopFilesOf(Steering steering) {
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
        wake();
    }

    synchronized boolean idle() {
        return window.size() == 0 && idleOnceDrained();
    }

    private synchronized boolean idleOnceDrained() {
        boolean expectsFiles = mayHaveFiles || blocked || nextRetry != null;
        return !mayBeSteered && !(expectsFiles && lanes.mode() == Steering.Mode.RUN);
    }

    private void ended(Outcome outcome) {
        target.counters().add(outcome);
        recorder.add(outcome);
    }

    private void windowShrank() {
        if (window.size() == 0) {
            recorder.hurry();
        }
        if (window.unadmitted() <= batch / 2) {
            wake();
        }
    }

    @Override
    protected Duration step() {
        stoppedMeanwhile.clear();
        if (takeMayBeSteered()) {
            claim(0, null);
        }
        Steering.Mode mode = lanes.mode();
        // A pause lets open requests end. Only then are the files behind them given back, so none is cut short.
        if (mode == Steering.Mode.CANCEL || (mode == Steering.Mode.PAUSE && lanes.active() == 0)) {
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
            return UNTIL_WOKEN;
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
        breaker.tryProbe(id, this::wake).ifPresent(probe -> claim(1, probe));
        return HELD_TURN;
    }

    private boolean turnIsOver(boolean held, Duration untilFilesAreDue) {
        return claimedInTurn >= (long) TURN * lanes.steering().weight()
                || (held ? heldTurn.passed() : untilFilesAreDue.isPositive());
    }

    private Duration end() {
        breakers().forEach(breaker -> breaker.leave(id));
        registry.release(id);
        stop();
        return Duration.ZERO;
    }

    private Stream<CircuitBreaker> breakers() {
        Outages outages = target.outages();
        return Stream.concat(
                Stream.of(outages.breaker()), sources.stream().flatMap(name -> outages.sourceBreaker(name).stream()));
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
        return nextRetry == null ? UNTIL_WOKEN : Duration.between(clock.instant(), nextRetry);
    }

    /** Follows the lane's pace, so that the window holds about a second of work at most, however large the files. */
    private int nextBatch() {
        long sinceLast = clock.nanos() - lastClaimNanos;
        lastClaimNanos += sinceLast;
        if (sinceLast < QUICK_BATCH.toNanos()) {
            batch = Math.min(batch * 2, MAX_BATCH);
        } else if (sinceLast > SLOW_BATCH.toNanos()) {
            batch = Math.max(batch / 2, MIN_BATCH);
        }
        return batch;
    }

    private void claim(int max, CircuitBreaker.@Nullable Probe probe) {
        List<CircuitBreaker> breakers = breakers().toList();
        breakers.forEach(CircuitBreaker::claimBegan);
        Duration pause = PAUSE_AFTER_FAILURE;
        Lock remotesStay = target.claims().readLock();
        remotesStay.lock();
        try {
            claimAndQueue(max, probe);
            pause = Duration.ZERO;
        } finally {
            remotesStay.unlock();
            for (CircuitBreaker breaker : breakers) {
                breaker.claimEnded(pause);
            }
        }
    }

    private void claimAndQueue(int max, CircuitBreaker.@Nullable Probe probe) {
        // The flags are cleared before the store is asked, so that news which comes meanwhile is kept.
        synchronized (this) {
            mayHaveFiles = false;
            pathsFreed = false;
        }
        ClaimStore.Claimed claimed;
        try {

            claimed = probe == null
                    ? store.claim(lease, id, target.place(), max, ticket)
                    : store.claimProbe(lease, id, target.place(), probe.avoid(), ticket);
        } catch (RuntimeException e) {
            if (probe != null) {
                probe.close();
            }
            changesMissed();
            throw e;
        }
        ticket++;
        synchronized (this) {
            mayHaveFiles |= claimed.claims().size() >= max;
            blocked = claimed.blocked();
            nextRetry = claimed.nextRetry();
        }
        if (claimed.steering() != null) {
            lanes.steer(claimed.steering());
        }
        for (Claim claim : claimed.claims()) {
            if (claim.origin() instanceof Claim.OnRemote origin) {
                sources.add(origin.remote());
            }
            window.add(transfers.create(id, lanes, claim, probe));
        }
        claimedInTurn += claimed.claims().size();
        stoppedMeanwhile.forEach(this::stopFilesOf);
        if (probe != null && claimed.claims().isEmpty()) {
            probe.close();
        }
    }
}
