package dev.sluice.engine.view;

import dev.sluice.engine.queue.JobStore;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Remembers the sizes of the jobs that were asked about last. A job's size never changes. */
public final class JobSizes {
    private static final int CAPACITY = 4_096;

    private final JobStore jobs;
    private final Map<String, Long> known = Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<String, Long> eldest) {
            return size() > CAPACITY;
        }
    });

    public JobSizes(JobStore jobs) {
        this.jobs = jobs;
    }

    /** Zero if there is no such job. */
    public long of(String id) {
        Long remembered = known.get(id);
        if (remembered != null) {
            return remembered;
        }
        Optional<JobStore.Size> size = jobs.size(id);
        size.ifPresent(found -> known.put(id, found.bytes()));
        return size.map(JobStore.Size::bytes).orElse(0L);
    }
}
