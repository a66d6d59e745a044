package dev.sluice.engine.spool;

import dev.sluice.remote.capability.LocalFile;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Appends small bodies to a new log, and syncs it for many requests at once. It uses no channel, which an interrupt of
 * one request would close for all. Safe from any thread.
 */
final class LogWriter {
    private static final Logger LOG = Logger.getLogger(LogWriter.class);
    private static final int MAX_BYTES = 4 << 20;
    private static final int MAX_BODIES = 1024;

    private final String id;
    private final Spool spool;
    private final FileOutputStream out;

    // Guarded by this.
    private int bodies;
    private int length;
    private boolean ended;
    private int syncedBodies;

    /** The sync that is under way, or the one that failed. */
    private @Nullable CompletableFuture<Void> sync;

    LogWriter(Spool spool, String id) throws IOException {
        this.spool = spool;
        this.id = id;
        out = new FileOutputStream(
                Files.createFile(spool.path(id + LogFormat.SUFFIX)).toFile());
    }

    synchronized boolean hasRoom() {
        boolean failed = sync != null && sync.isCompletedExceptionally();
        return !ended && !failed && bodies < MAX_BODIES && length < MAX_BYTES;
    }

    /** After a failure it has no more room, since a part of the record may have been written. */
    synchronized LoggedBody append(@Nullable String caller, byte[] content, int size) throws IOException {
        var body = new LoggedBody(id, bodies, length, size, System.currentTimeMillis(), caller);
        byte[] record = LogFormat.record(body, content);
        try {
            out.write(record);
        } catch (IOException e) {
            ended = true;
            throw e;
        }
        bodies++;
        length += record.length;
        return body;
    }

    /** Makes so many of the first bodies durable. The system may drop what it failed to write, so a failure is final. */
    void sync(int count) throws IOException {
        try {
            for (var next = syncTowards(count); next != null; next = syncTowards(count)) {
                next.join();
            }
        } catch (CompletionException e) {
            throw e.getCause() instanceof UncheckedIOException disk
                    ? new IOException(disk.getMessage(), disk)
                    : new IOException("a sync failed", e);
        }
    }

    /** Takes no more, and first syncs what it has for the requests that have yet to ask. */
    void close() {
        int written;
        synchronized (this) {
            ended = true;
            written = bodies;
        }
        try (out) {
            sync(written);
        } catch (IOException e) {
            LOG.debug("A log did not close cleanly. Each request that this fails is told so", e);
        }
    }

    /** Null if none is needed. It has a fiber of its own, which nobody interrupts while it syncs the folder. */
    private synchronized @Nullable CompletableFuture<Void> syncTowards(int count) {
        if (syncedBodies >= count) {
            return null;
        }
        if (sync == null) {
            sync = CompletableFuture.runAsync(this::syncAll, Thread::startVirtualThread);
        }
        return sync;
    }

    private void syncAll() {
        int covered;
        boolean first;
        synchronized (this) {
            covered = bodies;
            first = syncedBodies == 0;
        }
        try {
            spool.force(out.getFD());
        } catch (IOException e) {
            throw new UncheckedIOException(LocalFile.causeOf(e), e);
        }
        if (first) {
            spool.sync();
        }
        synchronized (this) {
            syncedBodies = covered;
            sync = null;
        }
    }
}
