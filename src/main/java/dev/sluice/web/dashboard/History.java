package dev.sluice.web.dashboard;

import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.view.RemoteView;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;

/** How the remotes stood in the last few minutes, so that whoever opens the dashboard sees what led up to now. */
final class History {
    static final Duration INTERVAL = Duration.ofSeconds(1);
    static final int CAPACITY = 300;

    private final Supplier<List<RemoteView>> remotes;
    private final InstantSource clock;
    private final Deque<Sample> samples = new ArrayDeque<>();

    /**
     * The remotes at one moment.
     *
     * @param at in milliseconds since 1970
     */
    public record Sample(long at, List<RemoteView> remotes) {}

    History(Supplier<List<RemoteView>> remotes, InstantSource clock) {
        this.remotes = remotes;
        this.clock = clock;
    }

    /** Blocks, since the store knows what other nodes have open. */
    void sample() {
        try {
            List<RemoteView> now = remotes.get();
            add(new Sample(clock.millis(), now));
        } catch (Rejection _) {
            // The store is away. The chart shows a gap, which is truer than a zero.
        }
    }

    /** Oldest first. */
    synchronized List<Sample> after(long at) {
        return samples.stream().filter(sample -> sample.at() > at).toList();
    }

    private synchronized void add(Sample sample) {
        if (samples.size() == CAPACITY) {
            samples.removeFirst();
        }
        samples.addLast(sample);
    }
}
