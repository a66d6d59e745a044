package dev.sluice.engine.queue;

import dev.sluice.engine.job.Job;
import dev.sluice.engine.queue.model.Lease;
import dev.sluice.engine.queue.model.NewFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Folder scans. Each is held by one lease, and waits for another if that one ends. */
public interface ScanStore {
    /** Takes waiting scans until the lease holds {@code max}, and returns the jobs of all that it holds. */
    List<Job> claim(Lease lease, int max);

    /**
     * Adds new keys, queues again those whose size or time has changed, and leaves the rest alone.
     *
     * @return false if the scan should stop, because it is no longer this lease's
     */
    boolean add(Lease lease, String job, List<NewFile> found);

    /** Ends a scan and closes its job. A failure is the reason why the scan could not go on. */
    void finish(Lease lease, String job, @Nullable String failure);
}
