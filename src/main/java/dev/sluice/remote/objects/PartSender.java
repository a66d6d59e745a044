package dev.sluice.remote.objects;

import dev.sluice.concurrent.flow.Flow;
import dev.sluice.remote.Digests;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Checkpoint;
import dev.sluice.remote.capability.Checkpoint.Part;
import dev.sluice.remote.capability.Checkpoint.Plan;
import dev.sluice.remote.capability.Content;
import dev.sluice.remote.capability.Source;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.download.Checksums;
import dev.sluice.remote.trace.Tracing;
import dev.sluice.remote.wire.Body;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends the parts of one file that its checkpoint lacks, for one try.
 *
 * <p>The calling fiber stages and hashes one part after another, and starts a fiber for each missing part. A part is tried
 * again here a few times, because among hundreds of parts some request always fails, and a new try reads the whole file.
 */
public final class PartSender {
    private static final int MAX_FAULTS = 3;
    private static final int MAX_REFUSALS = 20;
    private static final int FIRST_PAUSE_MILLIS = 50;

    private final Upload upload;
    private final Source source;
    private final IntSupplier openParts;
    private final AtomicLong counted = new AtomicLong();
    private final AtomicLong found = new AtomicLong();
    private final SortedMap<Integer, String> tags = new ConcurrentSkipListMap<>();
    private volatile @Nullable FailureException failure;
    private volatile boolean gone;
    private volatile boolean stopped;

    /** Makes the request for one part. It gives what the store knows the part by, or nothing if the upload is gone. The checksum is in Base64, and of the kind that the plan says. */
    public interface Store {
        Result<Optional<String>> put(int number, Body body, String checksum) throws InterruptedException;
    }

    /** One request, which is safe to repeat. */
    public interface Call<T> {
        Result<T> make() throws InterruptedException;
    }

    /**
     * A file whose parts are all there.
     *
     * @param tags what the store knows each part by, by its number
     * @param crc32cs those of the parts in order, in Base64, if the plan has them
     */
    public record Sent(String sha256, SortedMap<Integer, String> tags, List<String> crc32cs) {}

    PartSender(Upload upload, IntSupplier openParts) {
        this.upload = upload;
        this.openParts = openParts;
        source = upload.source();
    }

    /** What an earlier try has left of this version of the source. */
    public Optional<Checkpoint.Saved> resumable() {
        return upload.checkpoint().load().filter(it -> it.plan().version().equals(source.version()));
    }

    /** Records a new upload, which has no parts yet. */
    public Checkpoint.Saved begin(String uploadId, long partSize, boolean crc32c) {
        var plan = new Plan(uploadId, partSize, source.version(), crc32c);
        upload.checkpoint().begin(plan);
        return new Checkpoint.Saved(plan, List.of());
    }

    /**
     * Sends the missing parts, and gives nothing if the store no longer has the upload. When a part fails, those that are
     * open are left to finish, since the next try will keep them.
     *
     * @param checksums fresh; it is fed the whole file
     */
    public Optional<Sent> send(Checkpoint.Saved saved, Checksums checksums, Store store)
            throws FailureException, InterruptedException {
        gone = false;
        tags.clear();
        saved.parts().forEach(part -> tags.put(part.number(), part.etag()));
        long partSize = saved.plan().partSize();
        var crc32cs = new ArrayList<String>();
        try (var parts = Flow.failFast(openParts.getAsInt())) {
            for (long offset = 0; offset < source.size() && goesOn(); offset += partSize) {
                int number = (int) (offset / partSize) + 1;
                Content content = upload.stager().stage(offset, Math.min(partSize, source.size() - offset));
                String crc32c = hash(content, checksums, saved.plan());
                if (crc32c != null) {
                    crc32cs.add(crc32c);
                }
                if (tags.containsKey(number)) {
                    found.addAndGet(content.size());
                    content.close();
                } else {
                    parts.setMaxParallel(openParts.getAsInt());
                    var _ = parts.add(Tracing.carryAction(() -> sendPart(number, content, crc32c, store)));
                }
            }
            parts.await();
        }
        if (failure != null) {
            throw failure;
        }
        if (stopped) {
            throw new CancellationException();
        }
        if (gone) {
            return Optional.empty();
        }
        String sha256 = checksums.finish();
        if (source.atHand().isPresent()) {
            source.atHand().get().checkUnchanged();
        }
        return Optional.of(new Sent(sha256, new TreeMap<>(tags), crc32cs));
    }

    /** The body of a request that begins or ends the upload. It counts as no progress, and a pause keeps it back. */
    public Body message(byte[] bytes) {
        return Body.of(bytes, _ -> progress(0));
    }

    /** After a refusal it is the throttle that makes us wait. Neither wait holds a slot. */
    public <T> T withRetries(Call<T> call) throws FailureException, InterruptedException {
        int faults = 0;
        int refusals = 0;
        while (true) {
            Result<T> result = call.make();
            if (result instanceof Result.Failed<T>(Failure.Retryable _) && failure == null && faults < MAX_FAULTS) {
                int pause = FIRST_PAUSE_MILLIS << faults++;
                Thread.sleep(ThreadLocalRandom.current().nextInt(pause, 2 * pause));
            } else if (!(result instanceof Result.Failed<T>(Failure.Busy _) && refusals++ < MAX_REFUSALS)) {
                return result.orThrow();
            }
        }
    }

    private boolean goesOn() {
        return failure == null && !gone && !stopped;
    }

    /** Feeds a part to the file's checksums, and gives its CRC-32C if the plan has those. */
    private static @Nullable String hash(Content part, Checksums checksums, Plan plan)
            throws FailureException, InterruptedException {
        MessageDigest crc32c = Digests.crc32c();
        try (var _ = Hashing.takeCore()) {
            checksums.add(part, crc32c);
        }
        return plan.crc32c() ? Digests.base64(crc32c) : null;
    }

    /** MD5 is too slow to share the one pass over the file, so each part's fiber makes its own. */
    private static String md5Of(Content part) throws FailureException, InterruptedException {
        MessageDigest md5 = Digests.md5();
        try (var _ = Hashing.takeCore()) {
            part.digest(md5);
        }
        return Digests.base64(md5);
    }

    private void sendPart(int number, Content content, @Nullable String crc32c, Store store)
            throws InterruptedException {
        if (!goesOn()) {
            return;
        }
        try (content) {
            String checksum = crc32c != null ? crc32c : md5Of(content);
            Body body = Body.of(content, this::progress);
            Optional<String> tag = withRetries(() -> store.put(number, body, checksum));
            if (tag.isEmpty()) {
                gone = true;
                return;
            }
            upload.checkpoint().add(new Part(number, tag.get()));
            tags.put(number, tag.get());
        } catch (FailureException e) {
            failure = e;
        } catch (CancellationException e) {
            stopped = true;
        }
    }

    /**
     * Parts that were found already sent are told of only with a request, so that a file without a slot is not active.
     * An upload that starts again must not count as more than the file.
     */
    private void progress(long sent) {
        long bytes = sent + found.getAndSet(0);
        long room = source.size() - counted.getAndAdd(bytes);
        if (room > 0 || sent == 0) {
            upload.progress().accept(Math.clamp(room, 0, bytes));
        }
    }
}
