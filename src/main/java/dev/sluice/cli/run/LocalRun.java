package dev.sluice.cli.run;

import dev.sluice.app.Application;
import dev.sluice.app.StartupException;
import dev.sluice.app.settings.Settings;
import dev.sluice.cli.terminal.CommandException;
import dev.sluice.cli.terminal.Exit;
import dev.sluice.cli.terminal.StandaloneRuntime;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.engine.JobChange;
import dev.sluice.engine.Jobs;
import dev.sluice.engine.job.FileState;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobFile;
import dev.sluice.engine.job.JobRequest;
import dev.sluice.engine.job.JobState;
import dev.sluice.engine.view.Listing;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.limit.Throttle;
import dev.sluice.remote.settings.Place;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A job on an engine in this process, whose store holds the earlier runs from the same source to the same place. */
public final class LocalRun implements Run, AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final StateFolder state;
    private final Place place;
    private final boolean sourceIsEmpty;
    private final StandaloneRuntime standalone;
    private final Application application;
    private final Jobs jobs;
    private final Throttle throttle;
    private final GiveUpPolicy giveUpPolicy;
    private String id = "";

    public LocalRun(
            Terminal terminal, StateFolder state, LocalSource origin, Destination destination, Duration giveUpAfter) {
        this.state = state;
        // A job that has had files would wait for them, as for a mount. Here the user has just named the folder.
        sourceIsEmpty = origin.sources(Set.of()).presence(origin.location()) == Capability.Browse.Presence.EMPTY;
        place = Place.of(destination.remote(), List.of());
        state.create();
        standalone = new StandaloneRuntime(terminal);
        var settings = new Settings(
                "127.0.0.1",
                0,
                Optional.empty(),
                state.path(),
                Optional.empty(),
                state.path(),
                Settings.DEFAULT_PAGES_TIMEOUT,
                false,
                false,
                Settings.Limits.DEFAULT,
                StateFolder.KEPT,
                List.of(origin.remote(), destination.remote()));
        try {
            application = Application.open(settings, standalone.vertx(), origin.finder(state.all()));
        } catch (RuntimeException e) {
            standalone.close();
            throw e instanceof StartupException.InUse
                    ? new CommandException(Exit.TRY_AGAIN, "The same upload is already running in another process")
                    : e;
        }
        jobs = application.engine().jobs();
        throttle = Objects.requireNonNull(
                        application.remotes().get(destination.remote().name()))
                .throttle();
        giveUpPolicy = new GiveUpPolicy(giveUpAfter, destination.remote().hasPassword(), InstantSource.system());
        throttle.onRequest(report -> giveUpPolicy.onRequest(report.outcome()));
    }

    /** Goes on with the last such job unless that succeeded or {@code restart} is set; otherwise starts a new one. */
    public void start(JobRequest request, boolean restart) throws InterruptedException {
        OtherUploads.reconcile(state, place);
        state.prune();
        List<Job> earlier = jobs.list(null, Listing.MAX_LIMIT, null).items();
        Optional<Job> unfinished = earlier.stream()
                .filter(job -> answers(job, request))
                .findFirst()
                .filter(job -> !restart && !sourceIsEmpty && job.state() != JobState.SUCCEEDED);
        if (unfinished.isPresent()) {
            id = jobs.rescan(unfinished.get().id()).id();
            jobs.change(id, new JobChange(true, request.maxParallel(), null));
            jobs.resume(id);
        } else {
            id = jobs.create(request, null).id();
        }
        List<Job> others = earlier.stream().filter(job -> !job.id().equals(id)).toList();
        // Nobody asked for the others now. Cancelled, one with other filters still knows what it has sent.
        others.stream().filter(job -> !job.state().finished()).forEach(job -> jobs.pause(job.id()));
        application.engine().start();
        for (Job other : others) {
            Job ended = other.state().finished() ? other : jobs.cancel(other.id());
            if (ended.state().finished() && (answers(ended, request) || ended.state() == JobState.SUCCEEDED)) {
                jobs.forget(ended.id(), true);
            }
        }
    }

    @Override
    public Job await(Duration timeout) throws InterruptedException {
        return jobs.await(id, timeout);
    }

    @Override
    public Optional<CommandException> reasonToGiveUp() {
        return giveUpPolicy.classify(throttle.status()).or(() -> giveUpPolicy.classify(jobs.get(id)));
    }

    @Override
    public Job stop() throws InterruptedException {
        application.engine().stop(GRACE);
        return jobs.get(id);
    }

    @Override
    public Listing<JobFile> files(FileState state, @Nullable String cursor) {
        return jobs.files(id, state, Listing.MAX_LIMIT, cursor);
    }

    @Override
    public String nextStep() {
        return "Run the same command again to send what is left.";
    }

    @Override
    public void close() {
        try (standalone) {
            application.close(GRACE);
        }
    }

    private static boolean answers(Job job, JobRequest request) {
        return Objects.equals(job.from(), request.from())
                && job.to().equals(request.to())
                && Set.copyOf(job.include()).equals(Set.copyOf(request.include()))
                && Set.copyOf(job.exclude()).equals(Set.copyOf(request.exclude()))
                && job.skip() == request.skip();
    }
}
