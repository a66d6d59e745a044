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
import java.util.function.Consumer;
import java.util.function.Function;

/** Decides of the failures of requests to one remote which are the file's own. Safe from any thread. */
final class FailureReview {
    private final Throttle throttle;
    private final CircuitBreaker breaker;
    private final RefusedFiles refused;

    /** The consumer hears the breaker's reason, as {@link CircuitBreaker} describes. */
    FailureReview(Throttle throttle, RemoteLimits limits, Consumer<Optional<String>> reasonChanged) {
        this.throttle = throttle;
        refused = new RefusedFiles(limits);
        breaker = new CircuitBreaker(limits, this::busy, reasonChanged);
    }

    CircuitBreaker breaker() {
        return breaker;
    }

    /** A file need not wait for a remote that is held on account of one or two others. */
    void starting(Claim claim) {
        if (refused.isWorthTrying(claim.path())) {
            throttle.probeNow();
        }
    }

    void succeeded(Attempt attempt, long begunAt) {
        String path = attempt.outcome().claim().path();
        refused.succeeded(path, begunAt);
        breaker.succeeded(attempt.lane(), path, begunAt);
    }

    /** As {@link Outages#review}, of an attempt that failed at this remote. */
    CompletableFuture<Outcome> failed(
            Attempt attempt, Failure failure, long begunAt, Function<Failure, Outcome> ownFailure) {
        Outcome outcome = attempt.outcome();
        String path = outcome.claim().path();
        switch (failure) {
            case Failure.Busy busy -> {
                if (refused.refused(path, System.nanoTime())) {
                    throttle.forgive();
                    outcome = ownFailure.apply(new Failure.Retryable(busy.reason()));
                }
            }
            case Failure.Down _ -> {
                // A full remote may still have room for smaller files, but this one goes on waiting for more.
                var _ = refused.refused(path, System.nanoTime());
                breaker.unreachable();
            }
            case Failure.Refused _ -> {}
            case Failure.OfFile ofFile when ofFile.symptom() == Failure.Symptom.NONE -> {}
            case Failure.OfFile ofFile -> {
                return classify(
                        breaker,
                        attempt,
                        ofFile.symptom() == Failure.Symptom.UNANSWERED ? Fault.Kind.UNANSWERED : Fault.Kind.REJECTED,
                        begunAt);
            }
        }
        if (outcome instanceof Outcome.Failed) {
            refused.forget(path);
        }
        return CompletableFuture.completedFuture(outcome);
    }

    static CompletableFuture<Outcome> classify(CircuitBreaker breaker, Attempt attempt, Fault.Kind kind, long begunAt) {
        Outcome own = attempt.outcome();
        Claim claim = own.claim();
        String reason = Objects.requireNonNull(attempt.failure()).reason();
        var fault = new Fault(
                attempt.lane(),
                claim.path(),
                kind,
                reason,
                // A permanent failure would have ended the file, so its earlier attempts failed in another way.
                claim.attempts() == 0 || attempt.failure() instanceof Failure.Permanent,
                own instanceof Outcome.Failed,
                begunAt);
        return breaker.failed(fault).thenApply(counts -> counts ? own : new Outcome.Held(claim, reason));
    }

    private boolean busy() {
        RemoteStatus status = throttle.status();
        return status.active() > 0 || (throttle.gate().waiting() > 0 && status.state() != RemoteStatus.State.HELD);
    }
}
