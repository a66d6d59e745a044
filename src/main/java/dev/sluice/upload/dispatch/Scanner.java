package dev.sluice.upload.dispatch;

import dev.sluice.upload.job.Job;
import dev.sluice.upload.queue.Lease;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Takes on waiting scans, and runs each on a thread of its own: reading a folder would pin a fiber to its carrier. */
final class Scanner {
    private static final int MOST_AT_ONCE = 16;

    private final Equipment equipment;
    private final Lease lease;
    private final Map<String, Scan> running = new ConcurrentHashMap<>();
    private final Loop loop = new Loop("scanner", this::step);

    Scanner(Equipment equipment, Lease lease) {
        this.equipment = equipment;
        this.lease = lease;
    }

    Loop loop() {
        return loop;
    }

    /** Ends the scans at their next file. They run again under the next lease. */
    void stop(Deadline deadline) throws InterruptedException {
        loop.stop();
        loop.join(deadline);
        running.values().forEach(Scan::stop);
    }

    private Duration step() {
        for (Job job : equipment.store().scans().claim(lease, MOST_AT_ONCE)) {
            var scan = new Scan(equipment, lease, job);
            if (running.putIfAbsent(job.id(), scan) == null) {
                Thread.ofPlatform().name("sluice-scan").daemon().start(() -> {
                    try {
                        scan.run();
                    } finally {
                        running.remove(job.id());
                        loop.wake();
                    }
                });
            }
        }
        return Loop.UNTIL_WOKEN;
    }
}
