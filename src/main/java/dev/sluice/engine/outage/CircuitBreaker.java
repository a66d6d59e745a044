package dev.sluice.engine.outage;

import dev.sluice.engine.queue.model.LaneId;
import dev.sluice.remote.settings.RemoteLimits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds the files of one remote, or of one source, while its {@link OutageDetector} sees an outage. Meanwhile the lanes
 * take turns at sending one file as a probe, after waits that grow. Safe from any thread.
 */
public final class CircuitBreaker {
    private static final long FIRST_WAIT = Duration.ofMillis(100).toNanos();
    private static final long MAX_WAIT = Duration.ofSeconds(5).toNanos();

    /** A probe can be a very long upload, or a stall, so the next does not wait longer than this for it. */
    private static final long PROBE_TIMEOUT = Duration.ofSeconds(15).toNanos();

    /** An outage is forgotten if in this long no lane has waited for it, or for a store that kept it from probing. */
    private static final long UNWATCHED = Duration.ofSeconds(3).toNanos();

    /** Among no more lanes than this, a newcomer probes at once: it may be the only one that can get through. */
    private static final int FEW_LANES = 4;

    private static final Executor NEXT_TICK =
            CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS, Thread::startVirtualThread);

    private final BooleanSupplier busy;
    private final Consumer<Optional<String>> reasonChanged;
    private volatile @Nullable String reason;

    // All of the following is guarded by this.
    private final OutageDetector detector;
    private final LinkedHashMap<LaneId, Runnable> waiting = new LinkedHashMap<>();
    private final List<Runnable> afterwards = new ArrayList<>();
    private @Nullable Probe probe;
    private long wait;
    private long probeDue;
    private long lastWatched;
    private int openClaims;
    private boolean ticking;
    private boolean retired;

    /** The right to send one file. Close it when that has ended, or when there is none to send. */
    public final class Probe implements AutoCloseable {
        private final @Nullable String avoid;

        private Probe(@Nullable String avoid) {
            this.avoid = avoid;
        }

        /** What the lane's files that have failed start with. A file that starts otherwise tells more. */
        public @Nullable String avoid() {
            return avoid;
        }

        @Override
        public void close() {
            change(now -> {
                if (equals(probe)) {
                    probe = null;
                    probeDue = now;
                }
            });
        }
    }

    /**
     * A closed breaker.
     *
     * @param busy whether requests are open, whose ends will be evidence
     * @param reasonChanged hears the reason while the breaker is open, and nothing when it closes; it must not block
     */
    CircuitBreaker(RemoteLimits limits, BooleanSupplier busy, Consumer<Optional<String>> reasonChanged) {
        this.detector = new OutageDetector(limits);
        this.busy = busy;
        this.reasonChanged = reasonChanged;
    }

    /** Whether only probes may go. */
    public boolean isOpen() {
        return reason != null;
    }

    public Optional<String> reason() {
        return Optional.ofNullable(reason);
    }

    /** Gives a probe if it is this lane's turn. Else {@code wake} is run when that has come, or the breaker closes. */
    public synchronized Optional<Probe> tryProbe(LaneId lane, Runnable wake) {
        if (!isOpen() || retired) {
            wake.run();
            return Optional.empty();
        }
        long now = System.nanoTime();
        if (!waiting.containsKey(lane) && detector.heldPrefix(lane).isEmpty()) {
            waiting.putFirst(lane, wake);
            if (waiting.size() <= FEW_LANES && probe == null) {
                probeDue = Math.min(probeDue, now + FIRST_WAIT);
            }
        }
        waiting.put(lane, wake);
        if (now < probeDue || !waiting.firstEntry().getKey().equals(lane)) {
            return Optional.empty();
        }
        waiting.putLast(lane, wake);
        probe = new Probe(detector.heldPrefix(lane).orElse(null));
        probeDue = now + PROBE_TIMEOUT;
        return Optional.of(probe);
    }

    /** This lane has no file to probe with just now, but still waits for the outage to end. */
    public synchronized void pass(LaneId lane) {
        leave(lane);
        lastWatched = System.nanoTime();
    }

    /** This lane no longer waits for a turn. */
    public synchronized void leave(LaneId lane) {
        waiting.remove(lane);
    }

    /** A lane asks the store for files. However slow the store is, they may yet show that a fault is no file's own. */
    public synchronized void claimBegan() {
        openClaims++;
    }

    /** Ends what {@link #claimBegan} began. A claim that has failed is repeated after {@code pause}. */
    public synchronized void claimEnded(Duration pause) {
        openClaims--;
        long now = System.nanoTime();
        detector.expectFiles(now + pause.toNanos());
        if (pause.isPositive()) {
            lastWatched = now;
        }
    }

    /** Sends the lanes away, since another breaker has taken this one's place. */
    public void retire() {
        change(_ -> {
            retired = true;
            afterwards.addAll(waiting.values());
            waiting.clear();
        });
    }

    void succeeded(LaneId lane, String path, long begunAt) {
        change(now -> detector.succeeded(lane, path, begunAt, now));
    }

    /** Whether the fault counts against its file, once that is known. */
    CompletableFuture<Boolean> failed(Fault fault) {
        var verdict = new CompletableFuture<Boolean>();
        change(now -> {
            if (probe != null) {
                probe = null;
                wait = Math.min(wait * 2, MAX_WAIT);
                probeDue = now + wait;
            }
            detector.failed(fault, now, counts -> afterwards.add(() -> verdict.complete(counts)));
        });
        return verdict;
    }

    void unreachable() {
        change(_ -> detector.unreachable());
    }

    private void tick() {
        boolean requestsAreOpen = busy.getAsBoolean();
        change(now -> {
            ticking = false;
            if (openClaims > 0) {
                detector.expectFiles(now);
                lastWatched = now;
            }
            detector.expire(requestsAreOpen, now);
            if (!waiting.isEmpty()) {
                lastWatched = now;
                if (now >= probeDue) {
                    afterwards.add(waiting.firstEntry().getValue());
                }
            } else if (isOpen() && now - lastWatched > UNWATCHED) {
                detector.abandon();
            }
        });
    }

    /** Makes a change under the lock, follows the detector, and then runs what others asked for without the lock. */
    private void change(LongConsumer edit) {
        List<Runnable> due;
        synchronized (this) {
            long now = System.nanoTime();
            edit.accept(now);
            follow(detector.outage().map(Fault::reason), now);
            if (!ticking && (isOpen() || detector.hasPending())) {
                ticking = true;
                NEXT_TICK.execute(this::tick);
            }
            due = List.copyOf(afterwards);
            afterwards.clear();
        }
        due.forEach(Runnable::run);
    }

    private void follow(Optional<String> outage, long now) {
        if (outage.equals(reason())) {
            return;
        }
        if (!isOpen()) {
            wait = FIRST_WAIT;
            probeDue = now + wait;
            lastWatched = now;
        } else if (outage.isEmpty()) {
            probe = null;
            afterwards.addAll(waiting.values());
            waiting.clear();
        }
        reason = outage.orElse(null);
        reasonChanged.accept(outage);
    }
}
