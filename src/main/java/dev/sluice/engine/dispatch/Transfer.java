package dev.sluice.engine.dispatch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.engine.background.Backoff;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.outage.Attempt;
import dev.sluice.engine.outage.CircuitBreaker;
import dev.sluice.engine.outage.Outages;
import dev.sluice.engine.queue.PartStore;
import dev.sluice.engine.queue.model.Activity;
import dev.sluice.engine.queue.model.Claim;
import dev.sluice.engine.queue.model.Delivery;
import dev.sluice.engine.queue.model.LaneId;
import dev.sluice.engine.queue.model.Outcome;
import dev.sluice.engine.scan.Sources;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Checkpoint;
import dev.sluice.remote.capability.Source;
import dev.sluice.remote.capability.Upload;
import io.vertx.core.http.impl.MimeMapping;
import java.time.InstantSource;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One try at sending one claimed file. It is sequential code, and every way that it can end is an outcome. */
public final class Transfer {
    private static final Logger LOG = Logger.getLogger(Transfer.class);

    private final Opener opener;
    private final Checkpoint checkpoint;
    private final InstantSource clock;
    private final Remote remote;
    private final Outages outages;
    private final LaneId laneId;
    private final Lane lane;
    private final Claim claim;
    private final CircuitBreaker.@Nullable Probe probe;
    private final AtomicLong bytesSent = new AtomicLong();
    private volatile @Nullable CompletableFuture<Outcome> verdict;
    private volatile boolean hasRun;
    private volatile boolean withdrawn;
    private volatile boolean sending;
    private volatile boolean paused;
    private volatile long requestedAt;
    private volatile boolean touched;
    private @Nullable Failure failure;

    public interface Factory {
        /** With a probe, the file goes although a circuit breaker is open. */
        Transfer create(LaneId laneId, Lane lane, Claim claim, CircuitBreaker.@Nullable Probe probe);
    }

    /** Finds a claimed file's bytes, as {@link Capability.Read#open} does. */
    public interface Opener {
        Optional<Source> open(Claim.Origin origin) throws FailureException;
    }

    public Transfer(
            TransferTarget target,
            Opener opener,
            Checkpoint checkpoint,
            InstantSource clock,
            LaneId laneId,
            Lane lane,
            Claim claim,
            CircuitBreaker.@Nullable Probe probe) {
        this.remote = target.remote();
        this.outages = target.outages();
        this.opener = opener;
        this.checkpoint = checkpoint;
        this.clock = clock;
        this.laneId = laneId;
        this.lane = lane;
        this.claim = claim;
        this.probe = probe;
    }

    Claim claim() {
        return claim;
    }

    /** What has been sent, if the file has had its first slot. Safe from any thread. */
    Optional<Activity.Sending> sending() {
        return sending
                ? Optional.of(new Activity.Sending(claim.job(), claim.key(), Math.min(bytesSent.get(), claim.size())))
                : Optional.empty();
    }

    /** The outcome of a transfer that was stopped from outside. */
    Outcome returned() {
        return new Outcome.Returned(claim, touched);
    }

    /** Keeps any further request from starting, and says whether one may be open. Safe from any thread. */
    boolean pause() {
        paused = true;
        return sending;
    }

    /** Says that the file is to be given back, unless it has arrived. Safe from any thread. */
    void withdraw() {
        withdrawn = true;
        // A file that only waits for its verdict does not keep a cancel or a stop waiting.
        CompletableFuture<Outcome> awaited = verdict;
        if (awaited != null) {
            awaited.complete(returned());
        }
    }

    boolean hasRun() {
        return hasRun;
    }

    /** Makes the try. Whose fault a failure is may be known only later. */
    CompletableFuture<Outcome> run() throws InterruptedException {
        hasRun = true;
        if (probe == null && outages.holds(claim)) {
            return CompletableFuture.completedFuture(returned());
        }
        long startedAt = System.nanoTime();
        requestedAt = startedAt;
        Outcome outcome = attempt();
        // An interrupt can surface as a failure to read, which must not cost the file an attempt.
        if (withdrawn && !(outcome instanceof Outcome.Done)) {
            return CompletableFuture.completedFuture(returned());
        }
        CompletableFuture<Outcome> review =
                outages.review(new Attempt(laneId, outcome, failure, startedAt, requestedAt), this::after);
        verdict = review;
        if (withdrawn) {
            withdraw();
        }
        return review;
    }

    /** The transfer is over, whether it ran or not. */
    void end() {
        if (probe != null) {
            probe.close();
        }
    }

    private Outcome attempt() throws InterruptedException {
        try {
            return send(opener.open(claim.origin()).orElseThrow(Sources::missing));
        } catch (FailureException e) {
            return after(e.failure());
        } catch (Rejection | PartStore.ClaimLost storeIsAway) {
            return returned();
        } catch (RuntimeException | Error bug) {
            if (paused && bug instanceof CancellationException) {
                return returned();
            }
            LOG.errorf(bug, "A transfer of job %s ended unexpectedly", claim.job());
            return after(new Failure.Retryable("An internal error; the log has it"));
        } finally {
            sending = false;
        }
    }

    private Outcome send(Source source) throws FailureException, InterruptedException {
        Optional<String> needless = new SkipRule(claim.skip(), remote, lane)
                .reasonToSkip(claim.path(), source, claim.delivered(), claim.origin() instanceof Claim.OnRemote);
        if (needless.isPresent()) {
            return new Outcome.Skipped(claim, needless.get());
        }
        Capability.Write writer = remote.as(Capability.Write.class)
                .orElseThrow(() -> new FailureException(new Failure.Permanent("the remote is not writable")));
        var upload = new Upload(claim.path(), source, contentType(), idempotencyKey(source), checkpoint, this::advance);
        touched = true;
        outages.starting(claim);
        return switch (writer.put(upload, lane)) {
            case Result.Ok(String sha256) -> delivered(source, sha256);
            case Result.Failed(Failure why) -> after(why);
        };
    }

    private Outcome delivered(Source source, String sha256) {
        if (claim.origin() instanceof Claim.InSpool body && !body.sha256().equals(sha256)) {
            return new Outcome.Failed(claim, "The body was damaged in the spool, and was sent so");
        }
        return new Outcome.Done(claim, new Delivery(source.size(), source.modified(), sha256), source.version());
    }

    private Outcome after(Failure failure) {
        this.failure = failure;
        int attempts = claim.attempts() + 1;
        return switch (failure) {
            case Failure.OfRemote _ -> new Outcome.Deferred(claim, failure.reason());
            case Failure.Retryable _
            when attempts < remote.settings().limits().maxAttempts() ->
                new Outcome.Retry(claim, failure.reason(), clock.instant().plus(Backoff.FILES.after(attempts)));
            case Failure.Retryable _, Failure.Permanent _ -> new Outcome.Failed(claim, failure.reason());
        };
    }

    private void advance(long bytes) {
        if (!sending) {
            requestedAt = System.nanoTime();
            sending = true;
        }
        if (bytes == 0 && paused) {
            throw new CancellationException();
        }
        bytesSent.addAndGet(bytes);
    }

    private String contentType() {
        if (claim.origin() instanceof Claim.InSpool body && body.contentType() != null) {
            return body.contentType();
        }
        String byExtension = MimeMapping.getMimeTypeForFilename(claim.key().toLowerCase(Locale.ROOT));
        return byExtension == null ? "application/octet-stream" : byExtension;
    }

    /** An edited file is a new request, which a partner must not drop as a repeat. */
    private String idempotencyKey(Source source) {
        String version = claim.origin() instanceof Claim.InSpool body ? body.sha256() : source.version();
        return UUID.nameUUIDFromBytes((claim.job() + '/' + claim.key() + '/' + version).getBytes(UTF_8))
                .toString();
    }
}
