package dev.sluice.cli;

import dev.sluice.app.Remotes;
import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Place;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Source;
import dev.sluice.store.DeliveryHistory;
import dev.sluice.upload.dispatch.SkipRule;
import dev.sluice.upload.job.Location;
import dev.sluice.upload.queue.Delivery;
import dev.sluice.upload.queue.NewFile;
import dev.sluice.upload.scan.Sources;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Applies {@code --skip} for a dry run. It changes no state, and its only requests are the HEADs of {@code existing}. */
final class DryRunSkips implements AutoCloseable {
    /** A remote that is only busy answers within a few tries. */
    private static final int MAX_TRIES = 5;

    private final Sources sources;
    private final Location from;
    private final Destination destination;
    private final @Nullable DeliveryHistory history;
    private final Standalone standalone;
    private final SkipRule rule;

    DryRunSkips(Origin origin, Destination destination, Sources sources, UploadOptions options, Shell shell)
            throws IOException {
        this.sources = sources;
        this.from = origin.location();
        this.destination = destination;
        var state = StateFolder.of(shell, options, origin, destination);
        history = state.used() ? OtherUploads.history(state, Place.of(destination.remote(), List.of())) : null;
        standalone = new Standalone(shell);
        Remote remote = Remotes.open(standalone.vertx(), destination.remote());
        Lane lane = remote.throttle().gate().lane();
        lane.setLimit(Objects.requireNonNullElse(options.maxParallel, Lane.UNLIMITED));
        rule = new SkipRule(options.skip, remote, lane);
    }

    /**
     * Whether a file would be left out. Only a fiber may ask.
     *
     * @throws FailureException if the file would fail
     * @throws Complaint if the remote cannot be asked at all
     */
    boolean skips(NewFile file) throws FailureException, InterruptedException {
        String path = destination.location().prefix() + file.key();
        Delivery last = history == null ? null : history.find(path).orElse(null);
        for (int tries = 1; ; tries++) {
            try {
                return rule.reasonToSkip(path, sourceOf(file), last, true).isPresent();
            } catch (FailureException e) {
                boolean lastTry = tries == MAX_TRIES;
                switch (e.failure()) {
                    case Failure.Refused(String reason) ->
                        throw Complaint.usage("The destination refuses the upload: " + reason);
                    case Failure.Trouble trouble
                    when lastTry ->
                        throw new Complaint(Exit.TRY_AGAIN, "The destination cannot be asked: " + trouble.reason());
                    case Failure.Hopeless _ -> throw e;
                    case Failure.Retryable _ when lastTry -> throw e;
                    default -> {}
                }
            }
        }
    }

    @Override
    public void close() {
        try (standalone;
                history) {
            rule.remote().close();
        }
    }

    private Source sourceOf(NewFile file) throws FailureException, InterruptedException {
        String path = file instanceof NewFile.Listed single ? single.source().path() : from.prefix() + file.key();
        try {
            return Source.of(sources.file(from.remote(), path));
        } catch (IOException e) {
            throw Source.failure(e);
        }
    }
}
