package dev.sluice.upload.dispatch;

import dev.sluice.upload.job.Rejection;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/**
 * A fiber that repeats a step, and sleeps in between until it is woken or the step's time is up. A wake during a step
 * is not lost. A step that throws is tried again after a pause, since its usual cause is a database that is away.
 */
final class Loop {
    /** The longest sleep. */
    static final Duration UNTIL_WOKEN = Duration.ofHours(1);

    static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

    private static final Logger LOG = Logger.getLogger(Loop.class);

    private final Semaphore wakes = new Semaphore(0);
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Step step;
    private final Thread fiber;
    private boolean failing;

    interface Step {
        /** Does what there is to do, and says how long to sleep at most. */
        Duration run() throws InterruptedException;
    }

    Loop(String name, Step step) {
        this.step = step;
        this.fiber = Thread.ofVirtual().name("sluice-" + name).unstarted(this::run);
    }

    void start() {
        fiber.start();
    }

    void wake() {
        if (wakes.availablePermits() == 0) {
            wakes.release();
        }
    }

    /** Lets the present step end, and starts no other. */
    void stop() {
        stopped.countDown();
        wake();
    }

    /** Waits until the loop has stopped or the deadline has passed, and says whether it has stopped. */
    boolean join(Deadline deadline) throws InterruptedException {
        return fiber.getState() == Thread.State.NEW || fiber.join(deadline.left());
    }

    private void run() {
        try {
            while (stopped.getCount() > 0) {
                stepAndSleep();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void stepAndSleep() throws InterruptedException {
        try {
            Duration sleep = step.run();
            failing = false;
            var _ = wakes.tryAcquire(sleep.toNanos(), TimeUnit.NANOSECONDS);
            wakes.drainPermits();
        } catch (RuntimeException | Error e) {
            if (!failing && e instanceof Rejection) {
                LOG.warnf("%s waits: %s", fiber.getName(), e.getMessage());
            } else if (!failing) {
                LOG.errorf(e, "%s met an internal error, and tries again", fiber.getName());
            }
            failing = true;
            var _ = stopped.await(PAUSE_AFTER_FAILURE.toNanos(), TimeUnit.NANOSECONDS);
        }
    }
}
