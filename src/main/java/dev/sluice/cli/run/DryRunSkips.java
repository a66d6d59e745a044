package dev.sluice.cli.run;

import dev.sluice.cli.terminal.CommandException;
import dev.sluice.cli.terminal.Exit;
import dev.sluice.cli.terminal.StandaloneRuntime;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.concurrent.flow.Lane;
import dev.sluice.engine.dispatch.SkipRule;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.queue.model.Delivery;
import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.engine.scan.Sources;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.capability.Source;
import dev.sluice.remote.settings.Place;
import dev.sluice.store.DeliveryHistory;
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
    private final StandaloneRuntime standalone;
    private final SkipRule rule;

    DryRunSkips(LocalSource origin, Destination destination, Sources sources, UploadOptions options, Terminal terminal)
            throws IOException {
        this.sources = sources;
        this.from = origin.location();
        this.destination = destination;
        var state = StateFolder.of(terminal, options, origin, destination);
        history = state.used() ? OtherUploads.history(state, Place.of(destination.remote(), List.of())) : null;
        standalone = new StandaloneRuntime(terminal);
        Remote remote = destination.remote().open(standalone.vertx());
        Lane lane = remote.throttle().gate().lane();
        lane.setLimit(Objects.requireNonNullElse(options.maxParallel, Lane.UNLIMITED));
        rule = new SkipRule(options.skip, remote, lane);
    }

    /**
     * Whether a file would be left out. Only a fiber may ask.
     *
     * @throws FailureException if the file would fail
     * @throws CommandException if the remote cannot be asked at all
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
                        throw CommandException.usage("The destination refuses the upload: " + reason);
                    case Failure.OfRemote problem
                    when lastTry ->
                        throw new CommandException(
                                Exit.TRY_AGAIN, "The destination cannot be asked: " + problem.reason());
                    case Failure.Permanent _ -> throw e;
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

    private Source sourceOf(NewFile file) throws FailureException {
        String path = file instanceof NewFile.Listed single ? single.source().path() : from.prefix() + file.key();
        return sources.open(from.remote(), path).orElseThrow(Sources::missing);
    }
}
