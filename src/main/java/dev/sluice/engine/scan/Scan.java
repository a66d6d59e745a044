package dev.sluice.engine.scan;

import dev.sluice.engine.background.BackgroundTask;
import dev.sluice.engine.background.Deadline;
import dev.sluice.engine.background.EngineClock;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.queue.ScanStore;
import dev.sluice.engine.queue.model.Lease;
import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.capability.Capability.Browse.Presence;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * One job's scan. Its batches start small, so that sending starts at once, and grow, so that they cost little. A mount
 * that drops makes a search find nothing more, which must not pass for its end: the scan waits, and searches again.
 */
final class Scan {
    private static final Logger LOG = Logger.getLogger(Scan.class);
    private static final int FIRST_BATCH = 128;
    private static final int MAX_BATCH = 2048;
    private static final Duration LINGER = Duration.ofMillis(200);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

    private final Sources sources;
    private final Finder finder;
    private final EngineClock clock;
    private final ScanStore scans;
    private final Lease lease;
    private final Job job;
    private final Map<String, NewFile> found = new TreeMap<>();
    private int batch = FIRST_BATCH;
    private Deadline due;
    private final Location from;
    private final Runnable beganToWait;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile @Nullable String waitsFor;
    private boolean hasFiles;

    /** The searched folder is no longer the one that it was. */
    private static final class SourceChanged extends RuntimeException {}

    Scan(
            ScanStore scans,
            Lease lease,
            Job job,
            Sources sources,
            Finder finder,
            EngineClock clock,
            Runnable beganToWait) {
        this.scans = scans;
        this.sources = sources;
        this.finder = finder;
        this.clock = clock;
        this.due = clock.in(LINGER);
        this.lease = lease;
        this.job = job;
        this.from = Objects.requireNonNull(job.from());
        this.beganToWait = beganToWait;
        this.hasFiles = job.files().total() > 0;
    }

    void stop() {
        stopped.countDown();
    }

    /** What is wrong with the source, while the scan waits for it. Safe from any thread. */
    Optional<String> waitsFor() {
        return Optional.ofNullable(waitsFor);
    }

    void run() {
        try {
            String failure = searchWhilePresent();
            flush();
            scans.finish(lease, job.id(), failure);
        } catch (CancellationException | InterruptedException e) {
            LOG.debugf("The scan of job %s was stopped", job.id());
        } catch (RuntimeException | Error e) {
            // The scan is still this lease's, so the scanner starts it again.
            LOG.warnf(
                    e instanceof Rejection ? null : e, "The scan of job %s starts again: %s", job.id(), e.getMessage());
            LockSupport.parkNanos(BackgroundTask.PAUSE_AFTER_FAILURE.toNanos());
        }
    }

    /** Returns why the search failed, if it did. */
    private @Nullable String searchWhilePresent() throws InterruptedException {
        while (awaitSource()) {
            try {
                return search();
            } catch (SourceChanged e) {
                found.clear();
                pause();
            }
        }
        return waitsFor;
    }

    /** Says whether the source is there, or was waited for in vain. */
    private boolean awaitSource() throws InterruptedException {
        Remote source = sources.remotes().get(from.remote());
        Deadline giveUp = clock.in(
                source == null ? Duration.ZERO : source.settings().limits().outageTimeout());
        waitsFor = absence();
        if (waitsFor != null) {
            beganToWait.run();
        }
        for (; waitsFor != null; waitsFor = absence()) {
            if (giveUp.passed()) {
                return false;
            }
            pause();
            // With nothing to add, this finds out whether the job has been cancelled.
            flush();
        }
        return true;
    }

    private @Nullable String absence() {

        Presence root = sources.presence(new Location(from.remote(), ""));
        if (root == Presence.GONE) {
            return "The source cannot be read: its folder is gone";
        }
        // The job's folder was there when the job was made.
        boolean dropped = (root == Presence.EMPTY && !from.path().isEmpty())
                || (hasFiles && sources.presence(from) == Presence.EMPTY);
        return dropped ? "The source is suddenly empty, as a mount is when it has dropped" : null;
    }

    private void pause() throws InterruptedException {
        if (stopped.await(POLL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new CancellationException();
        }
    }

    private @Nullable String search() {
        SourceTree tree;
        try {
            tree = sources.tree(from, job.to(), new Filter(job.include(), job.exclude()));
        } catch (Rejection e) {
            if (absence() != null) {
                throw new SourceChanged();
            }
            return e.detail();
        }
        Optional<Object> identity = tree.identity();
        Runnable checkSource = () -> {
            if (!tree.identity().equals(identity) || absence() != null) {
                throw new SourceChanged();
            }
        };
        String failure = null;
        try {
            finder.find(tree, file -> add(file, checkSource));
        } catch (FailureException e) {
            failure = e.failure().reason();
        }
        checkSource.run();
        return failure;
    }

    private void add(NewFile file, Runnable checkSource) {
        hasFiles |= !(file instanceof NewFile.Unsendable);
        found.put(file.key(), file);
        if (stopped.getCount() == 0 || found.size() >= batch || due.passed()) {
            checkSource.run();
            flush();
            batch = Math.min(batch * 2, MAX_BATCH);
        }
    }

    private void flush() {
        if (stopped.getCount() == 0 || !scans.add(lease, job.id(), List.copyOf(found.values()))) {
            throw new CancellationException();
        }
        found.clear();
        due = clock.in(LINGER);
    }
}
