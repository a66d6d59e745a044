package dev.sluice.upload;

import dev.sluice.upload.job.Rejection;
import dev.sluice.upload.queue.FileStore;
import dev.sluice.upload.queue.NewFile;
import dev.sluice.upload.queue.WriteAttempt;
import dev.sluice.upload.spool.BodyBatch;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Gatherers;
import org.jboss.logging.Logger;

/**
 * Keeps the bodies of writes whose commit got no answer, until the store can say that the write has ended. Then it
 * deletes those that no row names. What it still holds when it stops is left to the sweep at the next start.
 */
final class OrphanCleaner {
    private static final Logger LOG = Logger.getLogger(OrphanCleaner.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final int MAX_IN_DOUBT = 1_024;
    private static final int NAMES_AT_ONCE = 500;

    private final FileStore store;
    private final Queue<InDoubt> inDoubt = new LinkedBlockingQueue<>(MAX_IN_DOUBT);
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            1, Thread.ofVirtual().name("sluice-orphans").factory());

    private record InDoubt(WriteAttempt attempt, BodyBatch bodies) {}

    OrphanCleaner(FileStore store) {
        this.store = store;
        long millis = INTERVAL.toMillis();
        var _ = timer.scheduleWithFixedDelay(this::clean, millis, millis, TimeUnit.MILLISECONDS);
    }

    /** Takes over a batch whose attempt has been abandoned. */
    void add(WriteAttempt attempt, BodyBatch bodies) {
        if (!inDoubt.offer(new InDoubt(attempt, bodies))) {
            bodies.keepAllBut(_ -> false);
        }
    }

    void stop() {
        timer.shutdown();
    }

    private void clean() {
        try {
            for (InDoubt write : List.copyOf(inDoubt)) {
                if (store.hasEnded(write.attempt())) {
                    BitSet orphans = orphansOf(write.bodies());
                    inDoubt.remove(write);
                    write.bodies().keepAllBut(orphans::get);
                }
            }
        } catch (Rejection _) {
            // The store is still away.
        } catch (RuntimeException e) {
            LOG.error("The bodies of a refused request could not be removed", e);
        }
    }

    private BitSet orphansOf(BodyBatch bodies) {
        var orphans = new BitSet();
        var place = new AtomicInteger();
        bodies.files().stream()
                .map(file -> ((NewFile.Body) file).name())
                .gather(Gatherers.windowFixed(NAMES_AT_ONCE))
                .forEachOrdered(names -> {
                    Set<String> needed = store.neededBodies(names);
                    names.forEach(name -> orphans.set(place.getAndIncrement(), !needed.contains(name)));
                });
        return orphans;
    }
}
