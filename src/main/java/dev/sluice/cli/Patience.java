package dev.sluice.cli;

import dev.sluice.remote.Failure;
import dev.sluice.remote.RemoteStatus;
import dev.sluice.remote.RequestReport;
import dev.sluice.upload.job.Job;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides when a remote's trouble has lasted long enough for a command to end. Safe from any thread. */
final class Patience {
    /** Long enough for a few probes, so that credentials which had only expired are renewed. */
    static final Duration FOR_REFUSALS = Duration.ofSeconds(1);

    private final Duration forRefusals;
    private final Duration forOutages;
    private final InstantSource clock;
    private @Nullable Instant troubledSince;
    private @Nullable Instant refusedSince;
    private boolean refused;
    private @Nullable Instant stuckSince;
    private long done;

    /** With {@code hasPassword} the first refusal counts, since trying a password again can lock its account. */
    Patience(Duration forOutages, boolean hasPassword, InstantSource clock) {
        this.forRefusals = hasPassword ? Duration.ZERO : FOR_REFUSALS;
        this.forOutages = forOutages;
        this.clock = clock;
    }

    /** Hears how a request ended. Any answer that is not the remote's trouble ends the trouble. */
    synchronized void hear(RequestReport.Outcome outcome) {
        switch (outcome) {
            case OK, RETRYABLE, HOPELESS -> {
                troubledSince = null;
                refusedSince = null;
                refused = false;
            }
            case REFUSED -> {
                refusedSince = Objects.requireNonNullElseGet(refusedSince, clock::instant);
                refused = passed(refusedSince, forRefusals);
            }
            case BUSY, DOWN, CUT -> {}
        }
    }

    /** Looks at the remote, and says why to end, if it is time to. */
    synchronized Optional<Complaint> judge(RemoteStatus status) {
        Failure.Trouble trouble = status.trouble();
        if (status.state() != RemoteStatus.State.HELD || trouble == null) {
            return Optional.empty();
        }
        if (trouble instanceof Failure.Refused) {
            return refused
                    ? Optional.of(Complaint.usage("The destination refuses the upload: " + trouble.reason()))
                    : Optional.empty();
        }
        troubledSince = Objects.requireNonNullElseGet(troubledSince, clock::instant);
        return passed(troubledSince, forOutages) ? Optional.of(gaveUp(forOutages, trouble.reason())) : Optional.empty();
    }

    /** Looks at the job, which knows of outages that no single request shows, and of those of its source. */
    synchronized Optional<Complaint> judge(Job job) {
        if (job.reason() == null || job.files().done() != done) {
            done = job.files().done();
            stuckSince = null;
            return Optional.empty();
        }
        stuckSince = Objects.requireNonNullElseGet(stuckSince, clock::instant);
        return passed(stuckSince, forOutages) ? Optional.of(gaveUp(forOutages, job.reason())) : Optional.empty();
    }

    static Complaint gaveUp(Duration after, String reason) {
        return new Complaint(Exit.TRY_AGAIN, "Gave up after %s: %s".formatted(Amounts.time(after), reason));
    }

    private boolean passed(Instant since, Duration time) {
        return !clock.instant().isBefore(since.plus(time));
    }
}
