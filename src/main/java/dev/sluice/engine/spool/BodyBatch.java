package dev.sluice.engine.spool;

import dev.sluice.engine.background.TimeSlice;
import dev.sluice.engine.caller.Caller;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.queue.model.NewFile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The bodies of one request in the spool. They are written one after another, made durable together, and in the end
 * either kept or discarded. A write that cannot be kept throws a {@code Rejection}. For one thread at a time.
 */
public final class BodyBatch {
    private final Spool spool;
    private final Caller caller;
    private final Manifest finished;
    private @Nullable Open open;
    private BodyLogs.@Nullable Appended lastLogged;
    private boolean anyOwnFile;

    private record Open(Body body, String key, @Nullable String contentType) {}

    BodyBatch(Spool spool, Caller caller) {
        this.caller = caller;
        this.spool = spool;
        finished = new Manifest(spool.scratch());
    }

    /**
     * Takes the body before as complete, and starts another.
     *
     * @param announcedSize what the sender says will come, so that too much is refused before it is read; or 0
     */
    public OutputStream open(String key, @Nullable String contentType, long announcedSize) {
        finishOpen();
        open = new Open(spool.create(caller, announcedSize), key, contentType);
        return open.body();
    }

    public int size() {
        return finished.size() + (open == null ? 0 : 1);
    }

    /** Takes the last body as complete, and makes them all durable. Only then may rows name them. */
    public void sync() {
        finishOpen();
        syncLog();
        if (anyOwnFile) {
            spool.sync();
        }
    }

    /** The finished bodies, in their order. */
    public Collection<NewFile> files() {
        return finished;
    }

    /** Ends the batch, and deletes the bodies at those places among {@link #files} that no row names. */
    public void keepAllBut(IntPredicate unnamed) {
        try (finished) {
            int place = 0;
            var slice = new TimeSlice();
            for (NewFile file : finished) {
                slice.check();
                if (unnamed.test(place++) && file instanceof NewFile.Body body) {
                    spool.delete(body.name());
                }
            }
        }
    }

    /** Ends the batch, and leaves nothing of it. */
    public void discard() {
        if (open != null) {
            open.body().abandon();
        }
        keepAllBut(_ -> true);
    }

    private void finishOpen() {
        if (open == null) {
            return;
        }
        Body.Finished body = open.body().finish(open.key(), open.contentType());
        open = null;
        try {
            finished.add(body.file());
        } catch (Rejection e) {
            spool.delete(body.file().name());
            throw e;
        }
        BodyLogs.Appended logged = body.unsynced();
        if (logged == null) {
            anyOwnFile = true;
            return;
        }
        if (lastLogged != null && !lastLogged.writer().equals(logged.writer())) {
            syncLog();
        }
        lastLogged = logged;
    }

    private void syncLog() {
        try {
            if (lastLogged != null) {
                lastLogged.sync();
            }
        } catch (IOException e) {
            throw Spool.unwritable(e);
        }
    }
}
