package dev.sluice.engine.spool;

import dev.sluice.engine.caller.Caller;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.FolderSync;
import dev.sluice.remote.capability.LocalFile;
import dev.sluice.remote.capability.Source;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * A folder of bodies with a bounded size. A large one has a file of its own, and small ones share {@link BodyLogs}.
 * A body is written, made durable with {@link BodyBatch#sync}, and only then named in the store. So a crash can leave a
 * body that no row names, which {@link #sweep} removes, but never a row without its body. The body of a resumable upload
 * is named by its record in {@link #uploads} before any row names it.
 */
public final class Spool implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Spool.class);
    private static final int SWEEP_BATCH = 500;

    private final Path folder;
    private final long maxBodySize;
    private final SpoolUsage usage;
    private final FolderSync folderSync;
    private final UploadRecords uploads;

    private final AtomicLong syncs = new AtomicLong();
    private final BodyLogs logs;

    /** Opens the folder, making it if need be. */
    public Spool(Path folder, long maxBodySize, long maxSize) throws IOException {
        this(folder, maxBodySize, maxSize, BodyLogs.Limits.DEFAULT);
    }

    Spool(Path folder, long maxBodySize, long maxSize, BodyLogs.Limits waste) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.maxBodySize = maxBodySize;
        this.usage = new SpoolUsage(maxSize);
        this.folderSync = new FolderSync(folder);
        this.uploads = new UploadRecords(folder);
        this.logs = new BodyLogs(this, waste);
    }

    /**
     * Deletes the bodies that nothing needs, and measures the rest. Call it once,
     * before taking any.
     *
     * @param needed picks those of some names that are still needed
     */
    public void sweep(Function<List<String>, Set<String>> needed) throws IOException {
        for (Path journal : list(folder, Journal::isOne)) {
            Journal.replay(journal, name -> !needed.apply(List.of(name)).isEmpty(), this);
        }
        List<Path> logFiles = list(folder, LogFormat::isLog);
        Set<String> logIds = logFiles.stream().map(LogFormat::idOf).collect(Collectors.toSet());
        try (DirectoryStream<Path> bodies = Files.newDirectoryStream(folder, Spool::isBody)) {
            var names = new ArrayList<String>();
            for (Path body : bodies) {
                String name = body.getFileName().toString();
                if (isCopyFrom(logIds, body)) {
                    Files.delete(body);
                    continue;
                }
                usage.adjust(name, Files.size(body));
                names.add(name);
                if (names.size() == SWEEP_BATCH) {
                    keepOnly(needed, names);
                }
            }
            keepOnly(needed, names);
        }
        for (Path log : logFiles) {
            logs.recover(log, needed);
        }
    }

    /** Counts and measures the bodies in a spool that is not open, and changes nothing. It counts all that a log holds. */
    public static LongSummaryStatistics bodySizes(Path folder) throws IOException {
        LongSummaryStatistics sizes;
        try (Stream<Path> files = Files.list(folder)) {
            sizes = files.filter(Spool::isBody)
                    .mapToLong(file -> file.toFile().length())
                    .summaryStatistics();
        }
        for (Path log : list(folder, LogFormat::isLog)) {
            LogFormat.bodiesIn(log).forEach(body -> sizes.accept(body.size()));
        }
        return sizes;
    }

    /** Starts a batch whose bodies count towards this caller's quota. */
    public BodyBatch batch(Caller caller) {
        return new BodyBatch(this, caller);
    }

    public UploadRecords uploads() {
        return uploads;
    }

    /** Makes a body that is to be written over several requests. All of its size counts from now on. */
    public PartialBody createPartial(Caller caller, String id, long size) {
        checkBodySize(size);
        usage.reserve(caller, size);
        PartialBody body = partial(caller.name(), id, size);
        body.create();
        return body;
    }

    /** One that {@link #createPartial} has made, at any time. */
    public PartialBody partial(@Nullable String caller, String id, long size) {
        return new PartialBody(this, SpoolUsage.bodyName(id, caller), size);
    }

    /** A folder on the spool's disk for temporary files. What a crash leaves there is swept at the next start. */
    public Path temporaryFolder() {
        return folder;
    }

    /** Room for what a request needs only while it lasts. It does not count towards the spool's size. */
    public Scratch scratch() {
        return new Scratch(folder);
    }

    public Optional<Source> open(String name) throws FailureException {
        Optional<LoggedBody> logged = LoggedBody.parse(name);
        if (logged.isEmpty()) {
            return LocalFile.find(path(name));
        }
        return logged.filter(body -> logs.has(body) || !Files.notExists(path(name)))
                .map(body -> new LoggedSource(this, body));
    }

    Path path(String name) {
        return folder.resolve(name);
    }

    public void delete(String name) {
        if (LoggedBody.parse(name).filter(logs::delete).isPresent()) {
            return;
        }
        try {
            long freed = Files.size(path(name));
            if (Files.deleteIfExists(path(name))) {
                usage.adjust(name, -freed);
            }
        } catch (NoSuchFileException e) {
            LOG.debugf("The body %s was already deleted", name);
        } catch (IOException e) {
            warnThatItStays(name, e);
        }
    }

    public long size() {
        return usage.total();
    }

    public long syncs() {
        return syncs.get();
    }

    @Override
    public void close() {
        logs.close();
    }

    Body create(Caller caller, long announcedSize) {
        checkBodySize(announcedSize);
        usage.checkRoom(caller, announcedSize);
        return new Body(this, caller);
    }

    void force(FileChannel file) throws IOException {
        syncs.incrementAndGet();
        file.force(false);
    }

    void force(FileDescriptor file) throws IOException {
        syncs.incrementAndGet();
        file.sync();
    }

    /** Writes a small file, which is durable after the next {@link #sync}. */
    void writeSynced(String name, byte[] content) throws IOException {
        try (var file = FileChannel.open(Files.write(path(name), content), StandardOpenOption.WRITE)) {
            force(file);
        }
    }

    /** Makes the names of all finished bodies durable. Callers that come together share one sync. */
    void sync() {
        try {
            folderSync.sync();
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /** Deletes a file that does not count towards the spool's size. */
    void deleteUncounted(String name) {
        try {
            Files.deleteIfExists(path(name));
        } catch (IOException e) {
            warnThatItStays(name, e);
        }
    }

    private static void warnThatItStays(String name, Exception why) {
        LOG.warnf("%s stays in the spool until the next start: %s", name, why);
    }

    void checkBodySize(long bodySize) {
        if (bodySize > maxBodySize) {
            throw new Rejection(
                    Code.BODY_TOO_LARGE,
                    "A body may have at most %d bytes (sluice.limits.max-body-size)".formatted(maxBodySize));
        }
    }

    BodyLogs logs() {
        return logs;
    }

    SpoolUsage usage() {
        return usage;
    }

    static Rejection unwritable(IOException failure) {
        return new Rejection(
                Code.SPOOL_FULL,
                "The spool cannot be written (%s). Send it again when there is room"
                        .formatted(LocalFile.causeOf(failure)),
                failure);
    }

    private static boolean isBody(Path file) {
        return !Journal.isOne(file) && !LogFormat.isLog(file) && !file.endsWith(UploadRecords.FOLDER);
    }

    /** Whether a file was made by a split that did not end, and so may be incomplete. */
    private static boolean isCopyFrom(Set<String> logIds, Path file) {
        return LoggedBody.parse(file.getFileName().toString())
                .filter(body -> logIds.contains(body.log()))
                .isPresent();
    }

    private static List<Path> list(Path folder, Predicate<Path> wanted) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(wanted).toList();
        }
    }

    private void keepOnly(Function<List<String>, Set<String>> needed, List<String> names) {
        if (!names.isEmpty()) {
            Set<String> kept = needed.apply(names);
            names.stream()
                    .filter(name -> !kept.contains(name) && !uploads.mayHave(SpoolUsage.idOf(name)))
                    .forEach(this::delete);
            names.clear();
        }
    }
}
