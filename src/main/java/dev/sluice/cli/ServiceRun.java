package dev.sluice.cli;

import dev.sluice.upload.job.FileState;
import dev.sluice.upload.job.Job;
import dev.sluice.upload.job.JobFile;
import dev.sluice.upload.job.JobState;
import dev.sluice.upload.job.Listing;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A job on a service. It goes on there whatever becomes of this process, and outlives a restart of the service. */
final class ServiceRun implements Run {
    private final ServiceClient service;
    private final Duration giveUpAfter;
    private final Consumer<String> tell;
    private Job job;
    private @Nullable String trouble;
    private long lastWell = System.nanoTime();

    ServiceRun(ServiceClient service, Job job, Duration giveUpAfter, Consumer<String> tell) {
        this.tell = tell;
        this.service = service;
        this.job = job;
        this.giveUpAfter = giveUpAfter;
    }

    @Override
    public Job await(Duration timeout) throws InterruptedException {
        Job before = job;
        try {
            job = service.await(job.id(), timeout);
            trouble = job.reason();
        } catch (Complaint complaint) {
            if (complaint.exit() != Exit.TRY_AGAIN) {
                throw complaint;
            }
            if (!complaint.line().equals(trouble)) {
                tell.accept(complaint.line());
            }
            trouble = complaint.line();
            Thread.sleep(timeout);
        }
        if (trouble == null || job.files().done() != before.files().done()) {
            lastWell = System.nanoTime();
        }
        return job;
    }

    @Override
    public Optional<Complaint> obstacle() {
        return Optional.ofNullable(trouble)
                .filter(_ -> System.nanoTime() - lastWell >= giveUpAfter.toNanos())
                .map(reason -> Patience.gaveUp(giveUpAfter, reason));
    }

    @Override
    public Job stop() {
        return job;
    }

    @Override
    public Listing<JobFile> files(FileState state, @Nullable String cursor) throws InterruptedException {
        return service.files(job.id(), state, Listing.MAX_LIMIT, cursor);
    }

    @Override
    public String wayOn() {
        String arguments = job.id() + " --server " + service.address();
        if (!job.state().finished()) {
            return "The job goes on in the service: sluice jobs " + arguments;
        }
        return (job.state() == JobState.FAILED ? "To try its failed files again: sluice retry " : "See: sluice jobs ")
                + arguments;
    }
}
