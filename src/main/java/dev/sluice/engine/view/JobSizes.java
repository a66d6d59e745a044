package dev.sluice.engine.view;

import dev.sluice.engine.queue.JobStore;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** Remembers the sizes of the jobs that were asked about last. A job's size never changes. */
public final class JobSizes {
    private static final int CAPACITY = 4_096;

    private final JobStore jobs;
    private final SequencedMap<String, Long> known = new LinkedHashMap<>(16, 0.75f, true);

    public JobSizes(JobStore jobs) {
        this.jobs = jobs;
    }

    /** Zero if there is no such job. */
    public long of(String id) {
        Long remembered = recall(id);
        if (remembered != null) {
            return remembered;
        }
        Optional<JobStore.Size> size = jobs.size(id);
        size.ifPresent(this::remember);
        return size.map(JobStore.Size::bytes).orElse(0L);
    }

    private synchronized @Nullable Long recall(String id) {
        return known.get(id);
    }

    private synchronized void remember(JobStore.Size size) {
        known.put(size.job(), size.bytes());
        if (known.size() > CAPACITY) {
            known.pollFirstEntry();
        }
    }
}
