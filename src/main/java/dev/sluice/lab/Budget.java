package dev.sluice.lab;

import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import dev.sluice.web.memory.MemoryBudget;
import java.util.concurrent.Semaphore;

/** How much of one kind all runs together may have going, so that many callers cannot crowd out the uploads. */
public final class Budget {
    /** Part of a budget, which closing gives back. */
    public interface Share extends AutoCloseable {
        @Override
        void close();
    }

    private final String unit;
    private final Semaphore left;
    private final MemoryBudget memory;

    public Budget(int size, String unit, MemoryBudget memory) {
        this.memory = memory;
        this.unit = unit;
        this.left = new Semaphore(size);
    }

    /** Never waits: a run that had queued would report a time that means nothing. */
    public Share take(int amount, long bytesEach) {
        if (!left.tryAcquire(amount)) {
            throw new Rejection(
                    Code.LAB_BUSY, "The lab has too many " + unit + " going: try again when a run has ended");
        }
        MemoryBudget.Reservation reservation = memory.open();
        if (!reservation.tryGrow(amount * bytesEach)) {
            left.release(amount);
            throw MemoryBudget.exhausted();
        }
        return () -> {
            reservation.close();
            left.release(amount);
        };
    }
}
