package dev.sluice.engine.outage;

import dev.sluice.engine.queue.model.LaneId;
import dev.sluice.remote.settings.RemoteLimits;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides of each fault whether it counts against its file, and enforces nothing. Not thread-safe, and has no clock:
 * times are nanoseconds from any origin.
 *
 * <p>A fault waits for its verdict. It counts once something that began after it has succeeded, or when no more
 * evidence is coming. If enough different files fail alike first, there is an outage, and no fault counts until a
 * success ends it. An outage has a time limit, since files that are all refused for good look just the same.
 */
final class OutageDetector {
    /** How much longer than the rejection timeout an outage may last when the evidence points both ways. */
    private static final int IN_DOUBT = 5;

    private static final int MAX_LANES = 1024;

    /** A fault that only costs an attempt is not worth a longer wait. */
    private static final long RETRY_TIMEOUT = Duration.ofSeconds(1).toNanos();

    /** With no request open, a fault still waits this long for the next files to be claimed. */
    private static final long IDLE_TIMEOUT = Duration.ofMillis(250).toNanos();

    private static final long IDLE_RETRY_TIMEOUT = Duration.ofMillis(20).toNanos();

    /** After an outage has run out of time, faults like it count until there has been none for this long. */
    private static final long GIVEN_UP_FOR = Duration.ofMinutes(1).toNanos();

    private final RemoteLimits limits;
    private final Deque<Pending> pending = new ArrayDeque<>();
    private final LinkedHashMap<LaneId, LaneEvidence> lanes = new LinkedHashMap<>(16, 0.75f, true);

    /** The different files that have failed since the last success. It never grows past its kind's threshold. */
    private final Map<Fault.Kind, Set<String>> streaks = new EnumMap<>(Fault.Kind.class);

    private long streakGrewAt;
    private long filesExpectedAt = Long.MIN_VALUE;

    private @Nullable Fault outage;
    private long outageBegan;
    private long outageEnded = Long.MIN_VALUE;
    private final Map<Fault.Kind, Long> failingSince = new EnumMap<>(Fault.Kind.class);

    private Fault.@Nullable Kind givenUp;
    private long givenUpUntil;

    /** Hears whether a fault counts against its file. It is called once, by one of the detector's methods. */
    interface Verdict {
        void counts(boolean counts);
    }

    private record Pending(Fault fault, long endedAt, Verdict verdict) {}

    OutageDetector(RemoteLimits limits) {
        this.limits = limits;
    }

    /** The latest fault of the present outage, if there is one. */
    Optional<Fault> outage() {
        return Optional.ofNullable(outage);
    }

    /** What a lane's files that have failed in this outage all start with. */
    Optional<String> heldPrefix(LaneId lane) {
        return evidence(lane).heldPrefix();
    }

    boolean hasPending() {
        return !pending.isEmpty();
    }

    void succeeded(LaneId lane, String path, long begunAt, long now) {
        // What was already under way when the trouble began shows nothing about it.
        if (outage != null && begunAt < outageBegan) {
            return;
        }
        streaks.clear();
        givenUp = null;
        evidence(lane).succeeded(path);
        if (outage != null) {
            endOutage(now);
        }
        while (!pending.isEmpty() && pending.getFirst().endedAt <= begunAt) {
            pending.removeFirst().verdict.counts(true);
        }
    }

    void failed(Fault fault, long now, Verdict verdict) {
        if (fault.kind() == givenUp && now < givenUpUntil) {
            givenUpUntil = now + GIVEN_UP_FOR;
            verdict.counts(true);
        } else if (outage != null) {
            continueOutage(fault, now, verdict);
        } else if (fault.begunAt() < outageEnded) {
            verdict.counts(false);
        } else if (evidence(fault.lane()).expects(fault, now)) {
            verdict.counts(true);
        } else {
            pending.addLast(new Pending(fault, now, verdict));
            addToStreak(fault, now);
        }
    }

    /** The remote cannot be reached at all, which explains the faults just before, and does not use up their time. */
    void unreachable() {
        failingSince.clear();
        while (!pending.isEmpty()) {
            pending.removeFirst().verdict.counts(false);
        }
    }

    /** More files may be claimed as late as this, so a remote that is idle until then may still give evidence. */
    void expectFiles(long time) {
        filesExpectedAt = Math.max(filesExpectedAt, time);
    }

    /** Gives their verdicts to the faults that have waited long enough. {@code busy} says whether requests are open. */
    void expire(boolean busy, long now) {
        for (var all = pending.iterator(); all.hasNext(); ) {
            Pending one = all.next();
            long due = one.fault.lastAttempt()
                    ? lastAttemptDue(one, busy)
                    : one.endedAt + (busy ? RETRY_TIMEOUT : IDLE_RETRY_TIMEOUT);
            if (now >= due) {
                all.remove();
                one.verdict.counts(true);
            }
        }
    }

    /** Ends an outage with no conclusion, because no file is left to find out with. */
    void abandon() {
        outage = null;
        streaks.clear();
        lanes.values().forEach(LaneEvidence::forgetHeld);
    }

    private long lastAttemptDue(Pending one, boolean busy) {
        long since = Math.max(one.endedAt, streakGrewAt);
        long latest = since + one.fault.kind().maxWait;
        return busy ? latest : Math.min(latest, Math.max(since, filesExpectedAt)) + IDLE_TIMEOUT;
    }

    private void addToStreak(Fault fault, long now) {
        Set<String> streak = streaks.computeIfAbsent(fault.kind(), _ -> new HashSet<>());
        if ((fault.firstOfItsKind() || fault.kind() == Fault.Kind.GONE) && streak.add(fault.path())) {
            streakGrewAt = now;
        }
        if (streak.size() < fault.kind().threshold) {
            return;
        }
        outage = fault;
        outageBegan = now;
        failingSince.clear();
        failingSince.put(fault.kind(), now);
        while (!pending.isEmpty()) {
            Pending one = pending.removeFirst();
            evidence(one.fault.lane()).hold(one.fault);
            one.verdict.counts(false);
        }
    }

    private void continueOutage(Fault fault, long now, Verdict verdict) {
        outage = fault;
        evidence(fault.lane()).hold(fault);
        long since = failingSince.computeIfAbsent(fault.kind(), _ -> now);
        boolean timeIsUp = Duration.ofNanos(now - since).compareTo(timeLimit(fault.kind())) >= 0;
        if (timeIsUp) {
            givenUp = fault.kind();
            givenUpUntil = now + GIVEN_UP_FOR;
            endOutage(now);
        }
        verdict.counts(timeIsUp);
    }

    private Duration timeLimit(Fault.Kind kind) {
        Duration inDoubt = limits.rejectionTimeout().multipliedBy(IN_DOUBT);
        var affected = lanes.entrySet().stream()
                .filter(lane -> lane.getValue().heldPrefix().isPresent());
        return switch (kind) {
            case GONE -> limits.outageTimeout();
            case REJECTED ->
                affected.anyMatch(lane -> lane.getValue().heldFilesUsedToArrive())
                        ? inDoubt
                        : limits.rejectionTimeout();
            case UNANSWERED ->
                affected.allMatch(lane ->
                                !lane.getKey().shared() && lane.getValue().onlyOneFolderFails())
                        ? Collections.min(List.of(inDoubt, limits.outageTimeout()))
                        : limits.outageTimeout();
        };
    }

    private void endOutage(long now) {
        outage = null;
        outageEnded = now;
        streaks.clear();
        lanes.values().forEach(lane -> lane.suspectHeld(now));
    }

    private LaneEvidence evidence(LaneId lane) {
        LaneEvidence known = lanes.computeIfAbsent(lane, _ -> new LaneEvidence());
        if (lanes.size() > MAX_LANES) {
            lanes.pollFirstEntry();
        }
        return known;
    }
}
