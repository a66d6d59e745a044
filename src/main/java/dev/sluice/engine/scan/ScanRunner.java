package dev.sluice.engine.scan;

import dev.sluice.engine.background.BackgroundTask;
import dev.sluice.engine.background.Deadline;
import dev.sluice.engine.background.EngineClock;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.queue.ScanStore;
import dev.sluice.engine.queue.model.Lease;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Takes on waiting scans, and runs each on a thread of its own: reading a folder would pin a fiber to its carrier. */
public final class ScanRunner extends BackgroundTask {
    private static final int MAX_AT_ONCE = 16;

    /** So many scans that only wait for their sources keep no other from running. */
    private static final int MAX_WAITING = 112;

    private final ScanStore scans;
    private final Sources sources;
    private final Finder finder;
    private final EngineClock clock;
    private final Lease lease;
    private final Map<String, Scan> running = new ConcurrentHashMap<>();

    public ScanRunner(ScanStore scans, Lease lease, Sources sources, Finder finder, EngineClock clock) {
        super("scans");
        this.scans = scans;
        this.sources = sources;
        this.finder = finder;
        this.clock = clock;
        this.lease = lease;
    }

    /** What is wrong with a job's source, if its scan waits for that here. */
    public Optional<String> waitsFor(String job) {
        return Optional.ofNullable(running.get(job)).flatMap(Scan::waitsFor);
    }

    /** Ends the scans at their next file. They run again under the next lease. */
    public void finish(Deadline deadline) throws InterruptedException {
        stop();
        join(deadline);
        running.values().forEach(Scan::stop);
    }

    @Override
    protected Duration step() {
        long waiting = running.values().stream()
                .filter(scan -> scan.waitsFor().isPresent())
                .count();
        for (Job job : scans.claim(lease, MAX_AT_ONCE + (int) Math.min(waiting, MAX_WAITING))) {
            var scan = new Scan(scans, lease, job, sources, finder, clock, this::wake);
            if (running.putIfAbsent(job.id(), scan) == null) {
                Thread.ofPlatform().name("sluice-scan").daemon().start(() -> {
                    try {
                        scan.run();
                    } finally {
                        running.remove(job.id());
                        wake();
                    }
                });
            }
        }
        return UNTIL_WOKEN;
    }
}
