package dev.sluice.engine.step;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.engine.job.Skip;
import dev.sluice.engine.queue.model.Claim;
import dev.sluice.engine.queue.model.Delivery;
import dev.sluice.engine.queue.model.Outcome;
import dev.sluice.engine.queue.model.Versions;
import dev.sluice.engine.source.Sources;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.capability.Receipt;
import dev.sluice.remote.capability.Source;
import java.util.Optional;
import java.util.UUID;

/** Sends one file, unless its job's skip mode leaves it out. */
record CopyStep(FileWork work, Claim claim) {
    private static final String UNKNOWN_TYPE = "application/octet-stream";

    Outcome run(SamePlaceCheck samePlace, boolean moves) throws FailureException, InterruptedException {
        var rule = new SkipRule(claim.skip(), work.means().destination(), work.lane());
        // A file that may be left out is not worth reading yet.
        boolean wanted = claim.skip() != Skip.EXISTING && claim.delivered() == null;
        Source source = work.openSource(wanted).orElseThrow(Sources::missing);
        Optional<String> needless =
                rule.reasonToSkip(claim.path(), source, claim.delivered(), claim.origin() instanceof Claim.OnRemote);
        if (needless.isPresent()) {
            return new Outcome.Skipped(claim, needless.get());
        }
        if (moves) {
            samePlace.beforeMove(work, claim, source, this::put);
        }
        Receipt receipt = moves ? put(source) : samePlace.copy(work, claim, source, this::put);
        if (claim.origin() instanceof Claim.InSpool body && !body.sha256().equals(receipt.sha256())) {
            return new Outcome.Failed(claim, "The body was damaged in the spool, and was sent so");
        }
        var delivery = new Delivery(source.size(), source.modified(), receipt.sha256());
        return new Outcome.Done(
                claim,
                delivery,
                source.version(),
                Versions.of(sourceAddress(), source.version(), receipt.version()),
                receipt.reply());
    }

    private Receipt put(Source source) throws FailureException, InterruptedException {
        return work.put(source, contentType(source), idempotencyKey(source));
    }

    private String sourceAddress() throws FailureException {
        return claim.origin() instanceof Claim.OnRemote(String remote, String path)
                ? work.means().sources().remote(remote).settings().address() + path
                : "";
    }

    private String contentType(Source source) {
        if (claim.origin() instanceof Claim.InSpool body && body.contentType() != null) {
            return body.contentType();
        }
        return source.contentType()
                .filter(type -> !type.endsWith("/octet-stream"))
                .or(() -> ContentTypes.of(claim.key()))
                .orElse(UNKNOWN_TYPE);
    }

    /** An edited file is a new request, which a partner must not drop as a repeat. */
    private String idempotencyKey(Source source) {
        String version = claim.origin() instanceof Claim.InSpool body ? body.sha256() : source.version();
        return UUID.nameUUIDFromBytes((claim.job() + '/' + claim.key() + '/' + version).getBytes(UTF_8))
                .toString();
    }
}
