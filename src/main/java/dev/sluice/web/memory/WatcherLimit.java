package dev.sluice.web.memory;

import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;

/** Bounds event streams and waiting callers. They stay for long, so they must not come to hold the whole budget. */
final class WatcherLimit {
    private static final int MAX_WATCHERS = 10_000;

    private final long maxBytes;
    private int watchers;
    private long bytes;

    WatcherLimit(long budget) {
        maxBytes = budget / 4;
    }

    synchronized void enter(long size) {
        if (watchers == MAX_WATCHERS || bytes + size > maxBytes) {
            throw new Rejection(
                    Code.SERVER_BUSY,
                    "%d callers are following or waiting for jobs already. Try again, or ask without waiting"
                            .formatted(watchers));
        }
        watchers++;
        bytes += size;
    }

    synchronized void leave(long size) {
        watchers--;
        bytes -= size;
    }
}
