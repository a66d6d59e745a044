package dev.sluice.engine;

import dev.sluice.engine.cleanup.OrphanCleaner;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.Keys;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.queue.FileStore;
import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.engine.queue.model.WriteAttempt;
import dev.sluice.engine.spool.BodyBatch;
import java.io.OutputStream;
import java.util.Collection;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The bodies of one request, on their way into the spool. Not for several threads.
 *
 * {@snippet :
 * try (Bodies bodies = intake.bodiesFor(job)) {
 *     in.transferTo(bodies.open(key, contentType, size));
 *     return bodies.commit();
 * }
 * }
 *
 * Closing without a commit leaves nothing behind.
 */
public final class Bodies implements AutoCloseable {
    private static final Pattern HEADER_VALUE = Pattern.compile("[\\x21-\\x7E][\\x20-\\x7E]{0,254}");

    private final BodyBatch batch;
    private final OrphanCleaner orphans;
    private final int max;
    private final Target target;
    private boolean ended;

    interface Target {
        /** May reject a key before its body is read. */
        default void expect(String key, long announcedSize) {}

        FileStore.Appended accept(Collection<NewFile> bodies, WriteAttempt attempt);
    }

    Bodies(BodyBatch batch, OrphanCleaner orphans, int max, Target target) {
        this.batch = batch;
        this.orphans = orphans;
        this.max = max;
        this.target = target;
    }

    /**
     * Takes the body before as complete, and starts another. The stream needs no closing, and rejects a write that
     * passes a limit or fills the disk.
     *
     * @param contentType null to go by the key's extension
     * @param announcedSize what the sender says will come, or 0 if it does not say
     */
    public OutputStream open(String key, @Nullable String contentType, long announcedSize) {
        Intake.checkCount(batch.size() + 1, max);
        target.expect(Keys.check(key), announcedSize);
        checkContentType("Content-Type", contentType);
        return batch.open(key, contentType, announcedSize);
    }

    /** Takes the last body as complete, and makes them all durable. */
    public Job commit() {
        if (batch.size() == 0) {
            throw Rejection.invalid("The request holds no file");
        }
        batch.sync();
        var attempt = new WriteAttempt();
        FileStore.Appended added;
        try {
            added = target.accept(batch.files(), attempt);
        } catch (RuntimeException | Error e) {
            if (!attempt.abandon()) {
                ended = true;
                orphans.add(attempt, batch);
            }
            throw e;
        }
        ended = true;
        batch.keepAllBut(added.repeats()::get);
        return added.job();
    }

    /** Removes the bodies, unless rows name them or may yet. */
    @Override
    public void close() {
        if (!ended) {
            ended = true;
            batch.discard();
        }
    }

    static void checkContentType(String field, @Nullable String contentType) {
        if (contentType != null && !HEADER_VALUE.matcher(contentType).matches()) {
            throw Rejection.invalid(field + " must be 1 to 255 characters of printable ASCII");
        }
    }
}
