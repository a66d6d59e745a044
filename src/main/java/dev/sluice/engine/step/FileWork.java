package dev.sluice.engine.step;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.concurrent.routine.Sink;
import dev.sluice.engine.queue.FileStore;
import dev.sluice.engine.queue.model.Claim;
import dev.sluice.engine.queue.model.Outcome;
import dev.sluice.engine.source.Sources;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Checkpoint;
import dev.sluice.remote.capability.ForwardingSource;
import dev.sluice.remote.capability.Receipt;
import dev.sluice.remote.capability.Source;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.download.Staging;
import dev.sluice.remote.settings.Permission;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Both ends of one claimed file, for one try at its step. It knows which failures are the source's. */
public final class FileWork {
    private final Means means;
    private final Claim claim;
    private final Checkpoint checkpoint;
    private final Function<Remote, Lane> lanes;
    private final SamePlaceCheck samePlace;
    private final LongConsumer progress;
    private final Runnable starting;
    private final Set<Failure> ofSource = ConcurrentHashMap.newKeySet(0);
    private volatile boolean touched;

    /** What all files that are bound for one remote are worked on with. */
    public record Means(Remote destination, Sources sources, Bodies bodies, Staging staging, FileStore files) {}

    /** Finds a body in the spool by its name. */
    public interface Bodies {
        Optional<Source> open(String name) throws FailureException;
    }

    /** Something that is asked of the source. */
    interface SourceCall<T> {
        T make() throws FailureException, InterruptedException;
    }

    /**
     * Does nothing until it is run.
     *
     * @param progress as {@link Upload} describes it
     * @param starting told before the destination is changed
     */
    public FileWork(
            Means means,
            Claim claim,
            Checkpoint checkpoint,
            Function<Remote, Lane> lanes,
            SamePlaceCheck samePlace,
            LongConsumer progress,
            Runnable starting) {
        this.means = means;
        this.claim = claim;
        this.checkpoint = checkpoint;
        this.lanes = lanes;
        this.samePlace = samePlace;
        this.progress = progress;
        this.starting = starting;
    }

    /** Makes the try, on a fiber. */
    public Outcome run() throws FailureException, InterruptedException {
        return switch (claim.step()) {
            case Claim.Copy copy -> new CopyStep(this, claim).run(samePlace, copy.moves());
            case Claim.Verify verify -> new VerifyStep(this, claim).run(verify.sizeOnly());
            case Claim.DeleteExtra extra -> new DeleteStep(this, claim).deleteExtra(extra);
            case Claim.DeleteSource source -> new DeleteStep(this, claim).deleteSource(source, samePlace);
        };
    }

    /** Whether a request may have changed the destination. Safe from any thread. */
    public boolean touched() {
        return touched;
    }

    /** Whether a failure of this try was that of a request to the source. */
    public boolean isOfSource(@Nullable Failure failure) {
        return failure != null && ofSource.contains(failure);
    }

    Means means() {
        return means;
    }

    Lane lane() {
        return lanes.apply(means.destination);
    }

    Lane laneAt(String remote) throws FailureException {
        return lanes.apply(means.sources.remote(remote));
    }

    LongConsumer progress() {
        return progress;
    }

    <C extends Capability> C destination(Class<C> capability, Permission permission) throws FailureException {
        return means.sources.use(means.destination.settings().name(), capability, permission);
    }

    void touch() {
        touched = true;
        starting.run();
    }

    /** The version that the source has now. A small file of a server is read at once, if {@code wanted}. */
    Optional<Source> openSource(boolean wanted) throws FailureException, InterruptedException {
        return switch (claim.origin()) {
            case Claim.InSpool body -> means.bodies.open(body.name());
            case Claim.OnRemote(String remote, String path) -> {
                Capability.Read reader = means.sources.use(remote, Capability.Read.class, Permission.READ);
                if (reader instanceof Capability.Mount mount) {
                    yield mount.open(path);
                }
                long expected = wanted && means.destination.throttle().fitsInMemory(claim.size())
                        ? claim.size()
                        : Long.MAX_VALUE;
                Lane lane = laneAt(remote);
                yield atSource("Reading the source: ", () -> reader.open(path, expected, lane))
                        .map(Attributed::new);
            }
        };
    }

    /** Sends a version of the source to the claim's path. */
    Receipt put(Source source, String contentType, String idempotencyKey)
            throws FailureException, InterruptedException {
        Capability.Write writer = destination(Capability.Write.class, Permission.WRITE);
        touch();
        try (Staging.Session stager = means.staging.of(source)) {
            return writer.put(
                            new Upload(
                                    claim.path(),
                                    source,
                                    stager,
                                    contentType,
                                    idempotencyKey,
                                    checkpoint,
                                    progress,
                                    claim.step() instanceof Claim.Copy copy ? copy.fields() : Map.of()),
                            lane())
                    .orThrow();
        }
    }

    /** Makes a call, and notes its failure as the source's, with these words before its reason. */
    <T> T atSource(String words, SourceCall<T> call) throws FailureException, InterruptedException {
        try {
            return call.make();
        } catch (FailureException e) {
            Failure failure = e.failure().after(words);
            ofSource.add(failure);
            throw new FailureException(failure);
        }
    }

    /** A file of a server, whose failures come back through the destination's writer. */
    private final class Attributed extends ForwardingSource {
        Attributed(Source file) {
            super(file);
        }

        @Override
        public void fetch(long offset, long length, Sink sink) throws FailureException, InterruptedException {
            atSource("Reading the source: ", () -> {
                super.fetch(offset, length, sink);
                return true;
            });
        }

        @Override
        public boolean matchesMd5(String md5) throws FailureException, InterruptedException {
            return atSource("Reading the source: ", () -> super.matchesMd5(md5));
        }
    }
}
