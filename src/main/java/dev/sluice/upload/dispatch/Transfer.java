package dev.sluice.upload.dispatch;

import dev.sluice.remote.FailureException;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Failure;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.remote.Source;
import dev.sluice.remote.Upload;
import dev.sluice.upload.job.Rejection;
import dev.sluice.upload.queue.Activity;
import dev.sluice.upload.queue.Claim;
import dev.sluice.upload.queue.Delivery;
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
import java.util.concurrent.atomic.AtomicLong;
import org.jboss.logging.Logger;

/** One try at sending one claimed file. It is sequential code, and every way that it can end is an outcome. */
final class Transfer {
    private static final Logger LOG = Logger.getLogger(Transfer.class);

    private final Equipment equipment;
    private final Lease lease;
    private final Remote remote;
    private final Lane lane;
    private final Claim claim;
    private final AtomicLong bytesSent = new AtomicLong();
    private volatile boolean sending;
    private boolean touched;

    Transfer(Equipment equipment, Lease lease, Remote remote, Lane lane, Claim claim) {
        this.equipment = equipment;
        this.lease = lease;
        this.remote = remote;
        this.lane = lane;
        this.claim = claim;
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

    Outcome run() throws InterruptedException {
        try {
            return send(Source.of(path()));
        } catch (FailureException e) {
 return after(e.failure());
        } catch (FileSystemException e) {
            return after(new Failure.Hopeless(Sources.explain(e)));
        } catch (IOException e) {
            return after(new Failure.Retryable(Sources.explain(e)));
        } catch (Rejection | PartStore.ClaimLost storeIsAway) {
            return returned();
        } catch (RuntimeException bug) {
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
        return switch (remote.put(upload, lane)) {
            case Result.Ok(String sha256) -> delivered(source, sha256);
            case Result.Failed(Failure failure) -> after(failure);
        };
    }

    private Outcome delivered(Source source, String sha256) {
        if (claim.origin() instanceof Claim.InSpool body && !body.sha256().equals(sha256)) {
            return new Outcome.Failed(claim, "The body was damaged in the spool, and was sent so");
        }
        return new Outcome.Done(claim, new Delivery(source.size(), source.modified(), sha256), source.version());
    }

    private Outcome after(Failure failure) {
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
        sending = true;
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
