package dev.sluice.engine.cleanup;

import dev.sluice.engine.background.BackgroundTask;
import dev.sluice.engine.queue.FileStore;
import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.engine.queue.model.WriteAttempt;
import dev.sluice.engine.spool.BodyBatch;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Gatherers;

/**
 * Keeps the bodies of writes whose commit got no answer, until the store can say that the write has ended. Then it
 * deletes those that no row names. What it still holds when it stops is left to the sweep at the next start.
 */
public final class OrphanCleaner extends BackgroundTask {
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final int MAX_IN_DOUBT = 1_024;
    private static final int NAMES_AT_ONCE = 500;

    private final FileStore store;
    private final Queue<InDoubt> inDoubt = new LinkedBlockingQueue<>(MAX_IN_DOUBT);

    private record InDoubt(WriteAttempt attempt, BodyBatch bodies) {}

    public OrphanCleaner(FileStore store) {
        super("orphans");
        this.store = store;
    }

    /** Takes over a batch whose attempt has been abandoned. */
    public void add(WriteAttempt attempt, BodyBatch bodies) {
        if (!inDoubt.offer(new InDoubt(attempt, bodies))) {
            bodies.keepAllBut(_ -> false);
        }
        wake();
    }

    @Override
    protected Duration step() {
        for (InDoubt write : List.copyOf(inDoubt)) {
            if (store.hasEnded(write.attempt())) {
                BitSet orphans = orphansOf(write.bodies());
                inDoubt.remove(write);
                write.bodies().keepAllBut(orphans::get);
            }
        }
        return inDoubt.isEmpty() ? UNTIL_WOKEN : INTERVAL;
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
