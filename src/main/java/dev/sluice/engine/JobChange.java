package dev.sluice.engine;

import dev.sluice.engine.job.JobRequest;
import dev.sluice.engine.queue.model.Steering;
import org.jspecify.annotations.Nullable;

/**
 * A change to a job while it runs.
 *
 * @param setsMaxParallel whether {@code maxParallel} is to be set, since null is a value for it: no limit of its own
 * @param weight null to keep it
 */
public record JobChange(
        boolean setsMaxParallel,
        @Nullable Integer maxParallel,
        @Nullable Integer weight) {
    public JobChange {
        if (maxParallel != null) {
            JobRequest.checkMaxParallel(maxParallel);
        }
        if (weight != null) {
            JobRequest.checkWeight(weight);
        }
    }

    Steering applyTo(Steering now) {
        return new Steering(
                now.job(),
                now.version(),
                now.mode(),
                setsMaxParallel ? maxParallel : now.maxParallel(),
                weight == null ? now.weight() : weight);
    }
}
