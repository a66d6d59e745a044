package dev.sluice.upload.dispatch;

import dev.sluice.upload.job.Job;
import dev.sluice.upload.job.Rejection;
import dev.sluice.upload.queue.Lease;
import dev.sluice.upload.queue.NewFile;
import dev.sluice.upload.queue.ScanStore;
import dev.sluice.upload.scan.Filter;
import dev.sluice.upload.scan.Sources;
import dev.sluice.upload.scan.Tree;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One job's scan. Its batches start small, so that sending starts at once, and grow, so that they cost little. */
final class Scan {
    private static final Logger LOG = Logger.getLogger(Scan.class);
    private static final int FIRST_BATCH = 128;
    private static final int LARGEST_BATCH = 2048;
    private static final Duration LINGER = Duration.ofMillis(200);

    private final Equipment equipment;
    private final ScanStore scans;
    private final Lease lease;
    private final Job job;
    private final Map<String, NewFile> found = new TreeMap<>();
    private int batch = FIRST_BATCH;
    private Deadline due = Deadline.in(LINGER);
    private volatile boolean stopped;

    Scan(Equipment equipment, Lease lease, Job job) {
        this.equipment = equipment;
        this.scans = equipment.store().scans();
        this.lease = lease;
        this.job = job;
    }

    void stop() {
        stopped = true;
    }

    void run() {
        try {
            String failure = search();
            flush();
            scans.finish(lease, job.id(), failure);
        } catch (CancellationException e) {
            LOG.debugf("The scan of job %s was stopped", job.id());
        } catch (RuntimeException e) {
            // The scan is still this lease's, so the scanner starts it again.
            LOG.warnf(
                    e instanceof Rejection ? null : e, "The scan of job %s starts again: %s", job.id(), e.getMessage());
            LockSupport.parkNanos(Loop.PAUSE_AFTER_FAILURE.toNanos());
        }
    }

    /** Returns why the search failed, if it did. */
    private @Nullable String search() {
        Tree tree;
        try {
            var filter = new Filter(job.include(), job.exclude());
            tree = equipment.sources().tree(Objects.requireNonNull(job.from()), job.to(), filter);
        } catch (Rejection e) {
            return e.detail();
        }
        try {
            equipment.finder().find(tree, this::add);
            return null;
        } catch (IOException e) {
            return Sources.explain(e);
        }
    }

    private void add(NewFile file) {
        found.put(file.key(), file);
        if (stopped || found.size() >= batch || due.passed()) {
            flush();
            batch = Math.min(batch * 2, LARGEST_BATCH);
        }
    }

    private void flush() {
        if (stopped || !scans.add(lease, job.id(), List.copyOf(found.values()))) {
            throw new CancellationException();
        }
        found.clear();
        due = Deadline.in(LINGER);
    }
}
