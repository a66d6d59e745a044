package dev.sluice.upload.spool;

import dev.sluice.upload.job.Code;
import dev.sluice.upload.job.Rejection;
import dev.sluice.upload.queue.Ids;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * A folder of bodies with a bounded size. A body is written, synced with {@link Body#finish}, made findable with
 * {@link #sync}, and only then named in the store. So a crash can leave a body that no row names, which {@link #sweep}
 * removes, but never a row without its body.
 */
public final class Spool {
    private static final Logger LOG = Logger.getLogger(Spool.class);
    private static final int SWEEP_BATCH = 500;

    private final Path folder;
    private final long maxBodySize;
    private final long maxSize;
    private final FolderSync folderSync;
    private final AtomicLong size = new AtomicLong();

    /** Opens the folder, making it if need be. */
    public Spool(Path folder, long maxBodySize, long maxSize) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.maxBodySize = maxBodySize;
        this.maxSize = maxSize;
        this.folderSync = new FolderSync(folder);
    }

    /**
     * Deletes the bodies that nothing needs, and measures the rest. Call it once, before taking any.
     *
     * @param needed picks those of some names that are still needed
     */
    public void sweep(Function<List<String>, Set<String>> needed) throws IOException {
        try (DirectoryStream<Path> bodies = Files.newDirectoryStream(folder)) {
            var names = new ArrayList<String>();
            for (Path body : bodies) {
                size.addAndGet(Files.size(body));
                names.add(body.getFileName().toString());
                if (names.size() == SWEEP_BATCH) {
                    keepOnly(needed, names);
                }
            }
            keepOnly(needed, names);
        }
    }

    /**
     * Starts a body.
     *
     * @param announcedSize what the sender says will come, so that too much is refused before it is read; or 0
     */
    public Body create(long announcedSize) {
        checkBodySize(announcedSize);
        if (announcedSize > maxSize - size.get()) {
            throw full();
        }
        return new Body(this, Ids.next());
    }

    /** Makes the names of all finished bodies durable. Callers that come together share one sync. */
    public void sync() {
        try {
            folderSync.sync();
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /** Where a body is. */
    public Path path(String name) {
        return folder.resolve(name);
    }

    /** Deletes a finished body, if it is there. */
    public void delete(String name) {
        try {
            long freed = Files.size(path(name));
            if (Files.deleteIfExists(path(name))) {
                size.addAndGet(-freed);
            }
        } catch (NoSuchFileException e) {
            LOG.debugf("The body %s was already deleted", name);
        } catch (IOException e) {
            LOG.warnf("The body %s stays in the spool until the next start: %s", name, e);
        }
    }

    /** How many bytes the spool holds. */
    public long size() {
        return size.get();
    }

    void checkBodySize(long bodySize) {
        if (bodySize > maxBodySize) {
            throw new Rejection(
                    Code.BODY_TOO_LARGE,
                    "A body may have at most %d bytes (sluice.limits.max-body-size)".formatted(maxBodySize));
        }
    }

    void reserve(long bytes) {
        if (size.addAndGet(bytes) > maxSize) {
            release(bytes);
            throw full();
        }
    }

    void release(long bytes) {
        size.addAndGet(-bytes);
    }

    static Rejection unwritable(IOException failure) {
        String why = failure instanceof FileSystemException named ? named.getReason() : failure.getMessage();
        return new Rejection(
                Code.SPOOL_FULL,
                "The spool cannot be written (%s). Send it again when there is room"
                        .formatted(why == null ? failure.getClass().getSimpleName() : why),
                failure);
    }

    private Rejection full() {
        return new Rejection(
                Code.SPOOL_FULL,
                "The spool may hold at most %d bytes (sluice.limits.max-spool-size). Send it again when there is room"
                        .formatted(maxSize));
    }

    private void keepOnly(Function<List<String>, Set<String>> needed, List<String> names) {
        if (!names.isEmpty()) {
            Set<String> kept = needed.apply(names);
            names.stream().filter(name -> !kept.contains(name)).forEach(this::delete);
            names.clear();
        }
    }
}
