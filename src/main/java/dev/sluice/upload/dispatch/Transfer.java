package dev.sluice.upload.dispatch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.remote.Source;
import dev.sluice.remote.Upload;
import dev.sluice.upload.job.Rejection;
import dev.sluice.upload.outage.Attempt;
import dev.sluice.upload.outage.CircuitBreaker;
import dev.sluice.upload.outage.Outages;
import dev.sluice.upload.queue.Activity;
import dev.sluice.upload.queue.Claim;
import dev.sluice.upload.queue.Delivery;
import dev.sluice.upload.queue.LaneId;
import dev.sluice.upload.queue.Lease;
import dev.sluice.upload.queue.Outcome;
import dev.sluice.upload.queue.PartStore;
import dev.sluice.upload.scan.Sources;
import io.vertx.core.http.impl.MimeMapping;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One try at sending one claimed file. It is sequential code, and every way that it can end is an outcome. */
final class Transfer {
    private static final Logger LOG = Logger.getLogger(Transfer.class);

    private final Equipment equipment;
    private final Lease lease;
    private final Remote remote;
    private final Outages outages;
    private final Lane lane;
    private final Claim claim;
    private final CircuitBreaker.@Nullable Probe probe;
    private final AtomicLong bytesSent = new AtomicLong();
    private volatile boolean sending;
    private volatile boolean paused;
    private volatile long requestedAt;
    private volatile boolean touched;
    private @Nullable Failure failure;

    /** With a probe, the file goes although a circuit breaker is open. */
    Transfer(
            Equipment equipment,
            Lease lease,
            Outlet outlet,
            Lane lane,
            Claim claim,
            CircuitBreaker.@Nullable Probe probe) {
        this.equipment = equipment;
        this.lease = lease;
        this.remote = outlet.remote();
        this.outages = outlet.outages();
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

    /** Makes the try. Whose fault a failure is may be known only later. */
    CompletableFuture<Outcome> run(LaneId laneId, BooleanSupplier withdrawn) throws InterruptedException {
        if (probe == null && outages.holds(claim)) {
            return CompletableFuture.completedFuture(returned());
        }
        long startedAt = System.nanoTime();
        requestedAt = startedAt;
        Outcome outcome = attempt();
        // An interrupt can surface as a failure to read, which must not cost the file an attempt.
        if (withdrawn.getAsBoolean() && !(outcome instanceof Outcome.Done)) {
            return CompletableFuture.completedFuture(returned());
        }
        return outages.review(new Attempt(laneId, outcome, failure, startedAt, requestedAt), this::after);
    }

    /** The transfer is over, whether it ran or not. */
    void end() {
        if (probe != null) {
            probe.close();
        }
    }

    private Outcome attempt() throws InterruptedException {
        try {
            return send(Source.of(path()));
        } catch (FailureException e) {
            return after(e.failure());
        } catch (IOException e) {
            String reason = Sources.explain(e);
            return after(
                    e instanceof FileSystemException
                            ? new Failure.Hopeless(reason, Failure.Symptom.UNREADABLE)
                            : new Failure.Retryable(reason, Failure.Symptom.UNREADABLE));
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

    private Path path() throws IOException {
        return switch (claim.origin()) {
            case Claim.OnRemote(String name, String path) -> equipment.sources().file(name, path);
            case Claim.InSpool body -> equipment.spool().path(body.name());
        };
    }

    private Outcome send(Source source) throws FailureException, InterruptedException {
        Optional<String> needless = new SkipRule(claim.skip(), remote, lane)
                .reasonToSkip(claim.path(), source, claim.delivered(), claim.origin() instanceof Claim.OnRemote);
        if (needless.isPresent()) {
            return new Outcome.Skipped(claim, needless.get());
        }
        var upload = new Upload(
                claim.path(),
                source,
                contentType(),
                idempotencyKey(source),
                equipment.store().parts().checkpoint(lease, claim),
                this::advance);
        touched = true;
        outages.starting(claim);
        return switch (remote.put(upload, lane)) {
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
            case Failure.Trouble _ -> new Outcome.Deferred(claim, failure.reason());
            case Failure.Retryable _
            when attempts < remote.settings().limits().maxAttempts() ->
                new Outcome.Retry(
                        claim, failure.reason(), equipment.clock().instant().plus(Backoff.FILES.after(attempts)));
            case Failure.Retryable _, Failure.Hopeless _ -> new Outcome.Failed(claim, failure.reason());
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
