package dev.sluice.remote.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.remote.Digests;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.ParallelSteps;
import dev.sluice.remote.capability.Checkpoint;
import dev.sluice.remote.capability.Source;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.download.Checksums;
import dev.sluice.remote.download.DownloadFile;
import dev.sluice.remote.limit.Permit;
import dev.sluice.remote.limit.Throttle;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One try at reading a file from a server straight into its temporary file, in parallel ranges. That file is the staged
 * copy, so the folder's slot is held only to make it and to publish it. Each range of a large file is synced and then
 * recorded, and the next try goes on with the others. For one fiber.
 */
final class Download implements AutoCloseable {
    private static final long MIN_RANGE = 8 << 20;
    private static final int MAX_RANGES = 10_000;
    private static final int MIN_OPEN = 4;
    private static final int MAX_OPEN = 32;

    /** A crash loses the open ranges, so in a large file they are at most this share of it. */
    private static final int OPEN_SHARE = 8;

    private final Upload upload;
    private final Source source;
    private final Path file;
    private final Path temporary;
    private final long rangeSize;
    private final Set<Integer> present = ConcurrentHashMap.newKeySet();
    private final DownloadFile content;
    private final Object identity;
    private boolean worthKeeping;

    /** Opens the temporary file: the one that the checkpoint names, or a new one. Its folder is there. */
    Download(Upload upload, Path file) throws IOException {
        this.upload = upload;
        this.file = file;
        source = upload.source();
        worthKeeping = source.hasRanges() && source.size() > MIN_RANGE;
        Optional<Checkpoint.Saved> saved =
                worthKeeping ? upload.checkpoint().load().filter(this::isIntact) : Optional.empty();
        FileChannel channel;
        if (saved.isPresent()) {
            rangeSize = saved.get().plan().partSize();
            temporary = AtomicWriter.temporary(file, saved.get().plan().uploadId());
            saved.get().parts().forEach(part -> present.add(part.number()));
            channel = FileChannel.open(
                    temporary, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
        } else {
            rangeSize = worthKeeping
                    ? Math.max(MIN_RANGE, Math.ceilDiv(source.size(), MAX_RANGES))
                    : Math.max(1, source.size());
            temporary = worthKeeping ? begin() : AtomicWriter.temporary(file);
            channel = AtomicWriter.create(temporary);
        }
        content = new DownloadFile(channel, source, 0, source.size());
        identity = FileRemote.identityOf(temporary);
    }

    /** Reads what is missing, checks the whole, and gives its SHA-256. The caller holds no slot. */
    String fill(Throttle throttle) throws FailureException, InterruptedException {
        var checksums = new Checksums(source);
        int count = (int) Math.ceilDiv(source.size(), rangeSize);
        present.forEach(number -> upload.progress().accept(lengthOf(number)));
        int hashed = 0;
        try (var ranges = new ParallelSteps(Math.clamp(count / OPEN_SHARE, MIN_OPEN, MAX_OPEN))) {
            for (int number = 1; number <= count; number++) {
                int range = number;
                if (!present.contains(range)) {
                    ranges.add(() -> fetch(range, throttle));
                    hashed = hashPresent(hashed, 2, checksums);
                }
            }
            ranges.await();
        }
        hashPresent(hashed, count, checksums);
        try {
            return checksums.finish();
        } catch (FailureException e) {
            worthKeeping &= e.failure() instanceof Failure.OfRemote;
            throw e;
        }
    }

    /** Gives the file its final name, and returns its version. */
    String publish(Permit permit) throws IOException, FailureException, InterruptedException {
        AtomicWriter.keepTime(source, temporary);
        content.channel().force(true);
        return AtomicWriter.publish(temporary, identity, file, permit);
    }

    /** Removes the temporary file, unless a later try can go on with it or another process has taken its name. */
    @Override
    public void close() throws IOException {
        try (content) {
            if (!worthKeeping && identity.equals(FileRemote.identityOf(temporary))) {
                Files.delete(temporary);
            }
        } catch (NoSuchFileException _) {
            // It has its final name.
        }
    }

    /** The name is random, since the abort of an earlier download may come at any time. */
    private Path begin() {
        String id =
                Digests.sha256Hex(UUID.randomUUID().toString().getBytes(UTF_8)).substring(0, AtomicWriter.ID_LENGTH);
        upload.checkpoint().begin(new Checkpoint.Plan(id, rangeSize, source.version()));
        return AtomicWriter.temporary(file, id);
    }

    private boolean isIntact(Checkpoint.Saved saved) {
        Path partial = AtomicWriter.temporary(file, saved.plan().uploadId());
        long end = saved.parts().isEmpty()
                ? 0
                : saved.parts().getLast().number() * saved.plan().partSize();
        return saved.plan().version().equals(source.version())
                && Files.isRegularFile(partial, LinkOption.NOFOLLOW_LINKS)
                && partial.toFile().length() >= Math.min(end, source.size());
    }

    private void fetch(int number, Throttle throttle) throws IOException, FailureException, InterruptedException {
        content.fetch((number - 1) * rangeSize, lengthOf(number), count -> {
            throttle.paceBytes(count);
            upload.progress().accept(count);
        });
        if (worthKeeping) {
            content.channel().force(false);
            upload.checkpoint().add(new Checkpoint.Part(number, ""));
        }
        present.add(number);
    }

    /** Hashes up to {@code max} more ranges while they are still cached, and returns how many are hashed now. */
    private int hashPresent(int hashed, int max, Checksums checksums) throws FailureException, InterruptedException {
        int done = hashed;
        for (; done - hashed < max && present.contains(done + 1); done++) {
            checksums.add(content.slice(done * rangeSize, lengthOf(done + 1)));
        }
        return done;
    }

    private long lengthOf(int number) {
        return Math.min(rangeSize, source.size() - (number - 1) * rangeSize);
    }
}
