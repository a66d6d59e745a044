package dev.sluice.engine.background;

import dev.sluice.engine.job.Rejection;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/**
 * A fiber that repeats a step, and sleeps in between until it is woken or the step's time is up. A wake during a step
 * is not lost. A step that throws is tried again after a pause, since its usual cause is a database that is away.
 */
public abstract class BackgroundTask {
    public static final Duration UNTIL_WOKEN = Duration.ofHours(1);

    public static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

    private static final Logger LOG = Logger.getLogger(BackgroundTask.class);

    private final Semaphore wakes = new Semaphore(0);
    private final CountDownLatch stopped = new CountDownLatch(1);

    private final Thread fiber;
    private boolean failing;

    protected BackgroundTask(String name) {
        fiber = Thread.ofVirtual().name("sluice-" + name).unstarted(this::run);
    }

    /** Does what there is to do, and says how long to sleep at most. A test calls it in place of starting the fiber. */
    protected abstract Duration step() throws InterruptedException;

    public void start() {
        fiber.start();
    }

    public void wake() {
        if (wakes.availablePermits() == 0) {
            wakes.release();
        }
    }

    /** Lets the present step end, and starts no other. */
    public void stop() {
        stopped.countDown();
        wake();
    }

    /** Waits until the loop has stopped or the deadline has passed, and says whether it has stopped. */
    public boolean join(Deadline deadline) throws InterruptedException {
        return fiber.getState() == Thread.State.NEW || fiber.join(deadline.left());
    }

    protected final boolean isStopped() {
        return stopped.getCount() == 0;
    }

    private void run() {
        try {
            while (!isStopped()) {
                stepAndSleep();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void stepAndSleep() throws InterruptedException {
        try {
            Duration sleep = step();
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
