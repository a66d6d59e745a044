package dev.sluice.web.pages;

import dev.sluice.pages.PageException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jboss.logging.Logger;

/** Tells the operator why pages fail, without a line for every visitor during an outage. */
final class FailureLog {
    private static final Logger LOG = Logger.getLogger(Pages.class);
    private static final long PERIOD_NANOS = Duration.ofSeconds(10).toNanos();
    private static final int LINES_PER_PERIOD = 20;

    private final Set<String> told = new HashSet<>();
    private long periodStart = System.nanoTime();

    void note(String what, PageException failure) {
        String line = what + ": " + failure.getMessage();
        if (isNew(line)) {
            LOG.warn(line, failure.getCause());
        }
    }

    private synchronized boolean isNew(String line) {
        long now = System.nanoTime();
        if (now - periodStart > PERIOD_NANOS) {
            periodStart = now;
            told.clear();
        }
        return told.size() < LINES_PER_PERIOD && told.add(line);
    }
}
