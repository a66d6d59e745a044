package dev.sluice.cli;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns SIGINT and SIGTERM into a request to stop, and keeps the process alive until that is done and this is closed. */
final class StopSignal implements AutoCloseable {
    private static final Duration LONGEST_STOP = Duration.ofSeconds(30);

    private final CountDownLatch raised = new CountDownLatch(1);
    private final CountDownLatch obeyed = new CountDownLatch(1);

    StopSignal() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::raise, "stop"));
    }

    boolean raised() {
        return raised.getCount() == 0;
    }

    @Override
    public void close() {
        obeyed.countDown();
    }

    private void raise() {
        raised.countDown();
        try {
            var _ = obeyed.await(LONGEST_STOP.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
