package dev.sluice.cli.terminal;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns SIGINT and SIGTERM into a request to stop, and keeps the process alive until that is done and this is closed. */
public final class StopSignal implements AutoCloseable {
    private static final Duration MAX_STOP = Duration.ofSeconds(30);

    private final CountDownLatch raised = new CountDownLatch(1);
    private final CountDownLatch obeyed = new CountDownLatch(1);

    public StopSignal() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::raise, "stop"));
    }

    public boolean raised() {
        return raised.getCount() == 0;
    }

    @Override
    public void close() {
        obeyed.countDown();
    }

    private void raise() {
        raised.countDown();
        try {
            var _ = obeyed.await(MAX_STOP.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
