package dev.sluice.remote.limit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.Failure;
import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Random;

/** A {@link ThrottlePolicy} with endless work, against a model of a remote, on a fake clock. */
final class Simulation {
    static final Failure.Busy BUSY = new Failure.Busy("503");

    private final ThrottlePolicy policy;
    private final Random random;

    // The remote, which a test may change between runs.
    int capacity = Integer.MAX_VALUE;
    double strayRefusals;
    Duration latency = Duration.ofMillis(20);
    Duration refusalTime = Duration.ofMillis(1);
    Duration retryAfter = Duration.ZERO;
    Failure.OfRemote outage;

    // What the last run saw.
    int refusals;
    int peak;
    int starts;

    private final int maxParallel;
    private final PriorityQueue<Open> open = new PriorityQueue<>(Comparator.comparingLong(Open::ends));
    private long now;
    private long askedToWaitUntil;
    private int served;
    private int done;

    private record Open(ThrottlePolicy.Ticket ticket, long ends, Failure.OfRemote failure) {}

    Simulation(int maxParallel, long seed) {
        this.maxParallel = maxParallel;
        policy = new ThrottlePolicy(maxParallel, false);
        random = new Random(seed);
    }

    /** Delivers this many files, and gives the time taken as a multiple of the least that the remote allows. */
    double deliver(int files) {
        long start = now;
        run(files, now + Duration.ofHours(1).toNanos());
        assertThat(done).isEqualTo(files);
        return (now - start) / ((double) files / Math.min(capacity, maxParallel) * latency.toNanos());
    }

    void runFor(Duration time) {
        run(Integer.MAX_VALUE, now + time.toNanos());
    }

    void idle(Duration time) {
        assertThat(open).isEmpty();
        now += time.toNanos();
    }

    RemoteStatus status() {
        return policy.status(maxParallel, open.size(), now);
    }

    private void run(int files, long deadline) {
        done = 0;
        refusals = 0;
        peak = 0;
        starts = 0;
        while (done < files && now < deadline) {
            while (open.size() < policy.slots(now) && done + open.size() < files) {
                begin();
            }
            long nextEnd = open.isEmpty() ? Long.MAX_VALUE : open.peek().ends();
            now = Math.min(deadline, Math.min(nextEnd, policy.nextChange(now)));
            if (now == nextEnd) {
                end(open.remove());
            }
        }
    }

    private void begin() {
        assertThat(now).as("a start during Retry-After").isGreaterThanOrEqualTo(askedToWaitUntil);
        boolean busy = served >= capacity || random.nextDouble() < strayRefusals;
        Failure.OfRemote failure = outage != null ? outage : busy ? BUSY : null;
        served += failure == null ? 1 : 0;
        long time = (long) ((failure == null ? latency : refusalTime).toNanos() * random.nextDouble(0.8, 1.2));
        open.add(new Open(policy.begin(now), now + time, failure));
        starts++;
        peak = Math.max(peak, open.size());
        assertThat(peak).isLessThanOrEqualTo(maxParallel);
    }

    private void end(Open request) {
        if (request.failure() == null) {
            served--;
            done++;
        } else {
            refusals++;
            askedToWaitUntil = now + retryAfter.toNanos();
        }
        policy.end(request.ticket(), request.failure(), request.failure() == null ? 0 : retryAfter.toNanos(), now);
    }
}
