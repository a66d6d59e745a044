package dev.sluice.engine.queue.model;

import org.jspecify.annotations.Nullable;

/**
 * What a job's owner last asked of it.
 *
 * @param version grows with each change, so that news which arrives late can be ignored
 */
public record Steering(
        String job, long version, Mode mode, @Nullable Integer maxParallel, int weight) {
    public enum Mode {
        RUN,
        PAUSE,
        CANCEL
    }
}
