package dev.sluice.upload.dispatch;

import dev.sluice.upload.job.Job;
import dev.sluice.upload.queue.Lease;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Takes on waiting scans, and runs each on a thread of its own: reading a folder would pin a fiber to its carrier. */
final class Scanner {
    private static final int MOST_AT_ONCE = 16;

    /** So many scans that only wait for their sources keep no other from running. */
    private static final int MAX_WAITING = 112;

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

    /** What is wrong with a job's source, if its scan waits for that here. */
    Optional<String> waitsFor(String job) {
        return Optional.ofNullable(running.get(job)).flatMap(Scan::waitsFor);
    }

    /** Ends the scans at their next file. They run again under the next lease. */
    void stop(Deadline deadline) throws InterruptedException {
        loop.stop();
        loop.join(deadline);
        running.values().forEach(Scan::stop);
    }

    private Duration step() {
        long waiting = running.values().stream()
                .filter(scan -> scan.waitsFor().isPresent())
                .count();
        for (Job job : equipment.store().scans().claim(lease, MOST_AT_ONCE + (int) Math.min(waiting, MAX_WAITING))) {
            var scan = new Scan(equipment, lease, job, loop::wake);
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
