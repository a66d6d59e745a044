package dev.sluice.engine.outage;

import dev.sluice.engine.queue.model.Claim;
import dev.sluice.engine.queue.model.Outcome;
import dev.sluice.remote.Failure;
import dev.sluice.remote.limit.RemoteStatus;
import dev.sluice.remote.limit.Throttle;
import dev.sluice.remote.settings.RemoteLimits;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Reviews the attempts at sending to one remote, and spares a file the failures that are not its own. Safe from any thread. */
public final class Outages {
    private final Throttle throttle;
    private final SourceBreakers sources;
    private final CircuitBreaker breaker;
    private final RefusedFiles refused;

    /** For one remote. The breakers of the sources are shared by all remotes. */
    public Outages(Throttle throttle, RemoteLimits limits, SourceBreakers sources) {
        this.throttle = throttle;
        this.sources = sources;
        this.refused = new RefusedFiles(limits);
        this.breaker = new CircuitBreaker(
                limits,
                this::busy,
                reason -> throttle.showOutage(reason.map(Failure.Down::new).orElse(null)));
    }

    public CircuitBreaker breaker() {
        return breaker;
    }

    public Optional<CircuitBreaker> sourceBreaker(Claim claim) {
        return claim.origin() instanceof Claim.OnRemote origin ? sources.of(origin.remote()) : Optional.empty();
    }

    /** Whether a file must wait, unless it is a probe. */
    public boolean holds(Claim claim) {
        return breaker.isOpen()
                || sourceBreaker(claim).filter(CircuitBreaker::isOpen).isPresent();
    }

    /** A file is about to be sent. It need not wait for a remote that is held on account of one or two others. */
    public void starting(Claim claim) {
        if (refused.isWorthTrying(claim.path())) {
            throttle.probeNow();
        }
    }

    /**
     * What to record of an attempt, once that is known. It may look at the source's folder, so call it on a fiber.
     *
     * @param ownFailure the outcome that the file would have for a failure of its own
     */
    public CompletableFuture<Outcome> review(Attempt attempt, Function<Failure, Outcome> ownFailure) {
        Outcome outcome = attempt.outcome();
        Claim claim = outcome.claim();
        Failure failure = attempt.failure();
        if (failure instanceof Failure.OfFile ofFile && ofFile.symptom() == Failure.Symptom.UNREADABLE) {
            return claim.origin() instanceof Claim.OnRemote origin
                            && sourceBreaker(claim).isPresent()
                    ? classify(sourceBreaker(claim).get(), attempt, sources.kindOfFault(origin), attempt.startedAt())
                    : CompletableFuture.completedFuture(outcome);
        }
        if (outcome instanceof Outcome.Returned) {
            return CompletableFuture.completedFuture(outcome);
        }
        sourceBreaker(claim).ifPresent(source -> source.succeeded(attempt.lane(), claim.path(), attempt.startedAt()));
        switch (failure) {
            case null -> {
                if (outcome instanceof Outcome.Done) {
                    refused.succeeded(claim.path(), attempt.requestedAt());
                    breaker.succeeded(attempt.lane(), claim.path(), attempt.requestedAt());
                }
            }
            case Failure.Busy busy -> {
                if (refused.refused(claim.path(), System.nanoTime())) {
                    throttle.forgive();
                    outcome = ownFailure.apply(new Failure.Retryable(busy.reason()));
                }
            }
            case Failure.Down _ -> {
                // A full remote may still have room for smaller files, but this one goes on waiting for more.
                var _ = refused.refused(claim.path(), System.nanoTime());
                breaker.unreachable();
            }
            case Failure.Refused _ -> {}
            case Failure.OfFile ofFile when ofFile.symptom() == Failure.Symptom.NONE -> {}
            case Failure.OfFile ofFile -> {
                var kind = ofFile.symptom() == Failure.Symptom.REJECTED ? Fault.Kind.REJECTED : Fault.Kind.UNANSWERED;
                return classify(breaker, attempt, kind, attempt.requestedAt());
            }
        }
        if (outcome instanceof Outcome.Failed) {
            refused.forget(claim.path());
        }
        return CompletableFuture.completedFuture(outcome);
    }

    private static CompletableFuture<Outcome> classify(
            CircuitBreaker breaker, Attempt attempt, Fault.Kind kind, long begunAt) {
        Outcome own = attempt.outcome();
        Claim claim = own.claim();
        String reason = Objects.requireNonNull(attempt.failure()).reason();
        var fault = new Fault(
                attempt.lane(),
                claim.path(),
                kind,
                reason,
                claim.attempts() == 0,
                own instanceof Outcome.Failed,
                begunAt);
        return breaker.failed(fault).thenApply(counts -> counts ? own : new Outcome.Held(claim, reason));
    }

    private boolean busy() {
        RemoteStatus status = throttle.status();
        return status.active() > 0 || (throttle.gate().waiting() > 0 && status.state() != RemoteStatus.State.HELD);
    }
}
