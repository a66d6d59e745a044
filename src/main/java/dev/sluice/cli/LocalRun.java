package dev.sluice.cli;

import dev.sluice.app.Engine;
import dev.sluice.app.Settings;
import dev.sluice.app.StartupException;
import dev.sluice.remote.Place;
import dev.sluice.remote.Throttle;
import dev.sluice.upload.JobChange;
import dev.sluice.upload.Jobs;
import dev.sluice.upload.job.FileState;
import dev.sluice.upload.job.Job;
import dev.sluice.upload.job.JobFile;
import dev.sluice.upload.job.JobRequest;
import dev.sluice.upload.job.JobState;
import dev.sluice.upload.job.Listing;
import dev.sluice.upload.scan.Sources;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A job on an engine in this process, whose store holds the earlier runs from the same source to the same place. */
final class LocalRun implements Run, AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final StateFolder state;
    private final Place place;
    private final boolean sourceIsEmpty;
    private final Standalone standalone;
    private final Engine engine;
    private final Jobs jobs;
    private final Throttle throttle;
    private final Patience patience;
    private String id = "";

    LocalRun(Shell shell, StateFolder state, Origin origin, Destination destination, Duration giveUpAfter) {
        this.state = state;
        // A job that has had files would wait for them, as for a mount. Here the user has just named the folder.
        sourceIsEmpty = new Sources(List.of(origin.remote()), state.all()).presence(origin.location())
                == Sources.Presence.EMPTY;
        place = Place.of(destination.remote(), List.of());
        state.create();
        standalone = new Standalone(shell);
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
            engine = Engine.open(settings, standalone.vertx(), origin.finder(state.all()));
        } catch (RuntimeException e) {
            standalone.close();
            throw e instanceof StartupException.InUse
                    ? new Complaint(Exit.TRY_AGAIN, "The same upload is already running in another process")
                    : e;
        }
        jobs = engine.uploader().jobs();
        throttle = Objects.requireNonNull(
                        engine.remotes().get(destination.remote().name()))
                .throttle();
        patience = new Patience(giveUpAfter, throttle.hasPassword(), InstantSource.system());
        throttle.onRequest(report -> patience.hear(report.outcome()));
    }

    /** Goes on with the last such job unless that succeeded or {@code restart} is set; otherwise starts a new one. */
    void start(JobRequest request, boolean restart) throws InterruptedException {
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
        engine.uploader().start();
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
    public Optional<Complaint> obstacle() {
        return patience.judge(throttle.status()).or(() -> patience.judge(jobs.get(id)));
    }

    @Override
    public Job stop() throws InterruptedException {
        engine.uploader().stop(GRACE);
        return jobs.get(id);
    }

    @Override
    public Listing<JobFile> files(FileState state, @Nullable String cursor) {
        return jobs.files(id, state, Listing.MAX_LIMIT, cursor);
    }

    @Override
    public String wayOn() {
        return "Run the same command again to send what is left.";
    }

    @Override
    public void close() {
        try (standalone) {
            engine.close(GRACE);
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
