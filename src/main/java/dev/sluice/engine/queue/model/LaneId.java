package dev.sluice.engine.queue.model;

/**
 * Names a queue of files at a remote. Each job has its own, except that the jobs of one file, sent in one call, share
 * one per remote.
 */
public record LaneId(long number, String remote) {
    /** Whether this is a remote's lane for jobs of one file. */
    public boolean shared() {
        return number < 0;
    }
}
