package dev.sluice.lab;

import dev.sluice.upload.job.Code;
import dev.sluice.upload.job.Rejection;
import java.util.concurrent.Semaphore;

/** How much of one kind all runs together may have going, so that many callers cannot crowd out the uploads. */
final class Budget {
    /** Part of a budget, which closing gives back. */
    interface Share extends AutoCloseable {
        @Override
        void close();
    }

    private final String unit;
    private final Semaphore left;

    Budget(int size, String unit) {
        this.unit = unit;
        this.left = new Semaphore(size);
    }

    /** Never waits: a run that had queued would report a time that means nothing. */
    Share take(int amount) {
        if (!left.tryAcquire(amount)) {
            throw new Rejection(
                    Code.LAB_BUSY, "The lab has too many " + unit + " going: try again when a run has ended");
        }
        return () -> left.release(amount);
    }
}
