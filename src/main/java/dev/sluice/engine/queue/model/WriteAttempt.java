package dev.sluice.engine.queue.model;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Lets the caller of a write that failed learn whether it may have committed all the same. The store asks before each
 * commit, so a write that is given up before that point can never commit, however late it runs. Safe from any thread.
 */
public final class WriteAttempt {
    private final long id = ThreadLocalRandom.current().nextLong();
    private boolean committing;
    private boolean abandoned;

    /** A random number, under which the store may hold a lock for as long as the write's transaction lasts. */
    public long id() {
        return id;
    }

    /** For the store: whether the caller has given up. */
    public synchronized boolean abandoned() {
        return abandoned;
    }

    /** For the store, once all is written. If this gives false, it must roll back. */
    public synchronized boolean mayCommit() {
        committing |= !abandoned;
        return !abandoned;
    }

    /** For the store: the database has answered that the commit did not happen. */
    public synchronized void rolledBack() {
        committing = false;
    }

    /** Gives up, and says whether it is certain that nothing was written, or ever will be. */
    public synchronized boolean abandon() {
        abandoned = true;
        return !committing;
    }
}
