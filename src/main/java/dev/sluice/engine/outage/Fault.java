package dev.sluice.engine.outage;

import dev.sluice.engine.queue.model.LaneId;
import java.util.concurrent.TimeUnit;

/**
 * One file's failure, as evidence of an outage.
 *
 * @param firstOfItsKind whether the file cannot have failed like this before. One that has is known to fail by itself
 * @param lastAttempt whether the file ends if this counts against it
 * @param begunAt when the request or the read began
 */
record Fault(
        LaneId lane, String path, Kind kind, String reason, boolean firstOfItsKind, boolean lastAttempt, long begunAt) {
    /** Faults of one kind are alike. */
    enum Kind {
        /** Something answered, and said no. Single files often meet that, so it takes more of them. */
        REJECTED(8, 10),
        /** Nothing answered. The next such fault can be as far away as a stall lasts. */
        UNANSWERED(3, 120),
        /** The source's whole folder is gone, which is no file's fault. */
        GONE(1, 0);

        /** How many different files must fail so, with no success between them, to show an outage. */
        final int threshold;

        /** How long a last attempt waits for the next piece of evidence, while other requests are open. */
        final long maxWait;

        Kind(int threshold, int timeoutSeconds) {
            this.threshold = threshold;
            this.maxWait = TimeUnit.SECONDS.toNanos(timeoutSeconds);
        }
    }
}
