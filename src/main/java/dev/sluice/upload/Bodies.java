package dev.sluice.upload;

import dev.sluice.upload.job.Code;
import dev.sluice.upload.job.Job;
import dev.sluice.upload.job.Keys;
import dev.sluice.upload.job.Rejection;
import dev.sluice.upload.queue.FileStore;
import dev.sluice.upload.queue.NewFile;
import dev.sluice.upload.spool.Body;
import dev.sluice.upload.spool.Spool;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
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

    private final Spool spool;
    private final int most;
    private final Target target;
    private final List<NewFile.Body> finished = new ArrayList<>();
    private @Nullable Open open;

    interface Target {
        /** May reject a key before its body is read. */
        default void expect(String key) {}

        FileStore.Added accept(List<NewFile.Body> bodies);
    }

    private record Open(Body body, String key, @Nullable String contentType) {}

    Bodies(Spool spool, int most, Target target) {
        this.spool = spool;
        this.most = most;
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
        finishOpen();
        Intake.checkCount(finished.size() + 1, most);
        target.expect(Keys.check(key));
        if (contentType != null && !HEADER_VALUE.matcher(contentType).matches()) {
            throw new Rejection(Code.INVALID_REQUEST, "Content-Type must be 1 to 255 characters of printable ASCII");
        }
        open = new Open(spool.create(announcedSize), key, contentType);
        return open.body();
    }

    /** Takes the last body as complete, and makes them all durable. */
    public Job commit() {
        finishOpen();
        if (finished.isEmpty()) {
            throw new Rejection(Code.INVALID_REQUEST, "The request holds no file");
        }
        spool.sync();
        try {
            FileStore.Added added = target.accept(List.copyOf(finished));
            finished.retainAll(new HashSet<>(added.repeats()));
            return added.job();
        } catch (RuntimeException e) {
            // Unless the store said no, the rows may have been committed. If not, the next sweep finds the bodies.
            if (!(e instanceof Rejection rejection) || rejection.code() == Code.STORE_UNAVAILABLE) {
                finished.clear();
            }
            throw e;
        }
    }

    /** Removes the bodies that no file needs. */
    @Override
    public void close() {
        finished.forEach(body -> spool.delete(body.name()));
        finished.clear();
        if (open != null) {
            open.body().abandon();
            open = null;
        }
    }

    private void finishOpen() {
        if (open != null) {
            finished.add(open.body().finish(open.key(), open.contentType()));
            open = null;
        }
    }
}
