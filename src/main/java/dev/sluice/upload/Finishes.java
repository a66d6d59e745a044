package dev.sluice.upload;

import dev.sluice.upload.job.Job;
import dev.sluice.upload.job.JobState;
import dev.sluice.upload.queue.Change;
import dev.sluice.upload.queue.JobStore;
import dev.sluice.upload.queue.LaneId;
import dev.sluice.upload.queue.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Lets callers wait for a job to finish, on whichever node that happens. */
final class Finishes {
    private static final Logger LOG = Logger.getLogger(Finishes.class);

    private final Map<String, List<Semaphore>> waiters = new HashMap<>();
    private final JobStore jobs;

    Finishes(Store store) {
        this.jobs = store.jobs();
        store.listen(this::hear);
    }

    /** The job as soon as it has finished, or as it is when the time is up. */
    Job await(String id, Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        var news = new Semaphore(0);
        // Listening starts before the first look, so a finish between the look and the wait is not missed.
        synchronized (this) {
            waiters.computeIfAbsent(id, _ -> new ArrayList<>()).add(news);
        }
        try {
            Job job = jobs.get(id);
            while (!job.state().finished() && deadline - System.nanoTime() > 0) {
                var _ = news.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                job = jobs.get(id);
            }
            return job;
        } finally {
            synchronized (this) {
                waiters.computeIfPresent(id, (_, all) -> all.remove(news) && all.isEmpty() ? null : all);
            }
        }
    }

    private synchronized void hear(Change change) {
        if (change instanceof Change.Finished(String job, JobState state, LaneId lane)) {
            // Jobs of one file can come by the thousand each second, so only their failures are worth a line.
            Logger.Level usual = lane.shared() ? Logger.Level.DEBUG : Logger.Level.INFO;
            LOG.logf(
                    state == JobState.FAILED ? Logger.Level.WARN : usual,
                    "Job %s to %s: %s",
                    job,
                    lane.remote(),
                    state.word());
            waiters.getOrDefault(job, List.of()).forEach(Semaphore::release);
        } else if (change instanceof Change.Missed) {
            waiters.values().forEach(all -> all.forEach(Semaphore::release));
        }
    }
}
