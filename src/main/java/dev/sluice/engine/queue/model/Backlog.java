package dev.sluice.engine.queue.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What is queued for one remote.
 *
 * @param bytes that its unfinished jobs have yet to deliver
 * @param since when the longest waiting of the files that are next in their lanes was added; null if all are paused
 */
public record Backlog(
        String remote, long files, long bytes, @Nullable Instant since) {}
