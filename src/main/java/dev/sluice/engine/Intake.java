package dev.sluice.engine;

import dev.sluice.engine.background.EngineClock;
import dev.sluice.engine.caller.Caller;
import dev.sluice.engine.cleanup.OrphanCleaner;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobRequest;
import dev.sluice.engine.job.Keys;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.queue.FileStore;
import dev.sluice.engine.queue.JobStore;
import dev.sluice.engine.queue.model.Idempotency;
import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.engine.queue.model.WriteAttempt;
import dev.sluice.engine.source.Sources;
import dev.sluice.engine.spool.Manifest;
import dev.sluice.engine.spool.Scratch;
import dev.sluice.engine.spool.Spool;
import dev.sluice.engine.tus.Uploads;
import dev.sluice.engine.view.JobSizes;
import dev.sluice.engine.view.LiveView;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.settings.Permission;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Adding files to jobs. Each request adds all of its files or none. Bodies count towards their caller's quota, and a
 * method that takes no caller acts for the operator. Whether a caller may write to the job is checked before.
 */
public final class Intake {
    private final JobStore jobs;
    private final JobSizes knownJobs;
    private final Spool spool;
    private final Sources sources;
    private final FileStore files;
    private final JobChecks checks;
    private final LiveView live;
    private final OrphanCleaner orphans;
    private final int maxFiles;

    Intake(
            JobStore jobs,
            FileStore files,
            Spool spool,
            Sources sources,
            JobChecks checks,
            LiveView live,
            OrphanCleaner orphans,
            int maxFiles) {
        this.jobs = jobs;
        this.knownJobs = new JobSizes(jobs);
        this.files = files;
        this.spool = spool;
        this.sources = sources;
        this.checks = checks;
        this.live = live;
        this.orphans = orphans;
        this.maxFiles = maxFiles;
    }

    /** Adds files that are on remotes. It goes through the list once, and keeps none of it in memory. */
    public Job addListed(Caller caller, String job, Collection<ListedFile> list) {
        jobs.get(job);
        checkCount(list.size(), maxFiles);
        var attempt = new WriteAttempt();
        try (var listed = new Manifest(scratch())) {
            boolean anyOnAServer = false;
            for (ListedFile file : list) {
                caller.require(Permission.READ, file.from());
                anyOnAServer |= !(checks.checkReadable(file.from()) instanceof Capability.Mount);
                String key = Keys.check(
                        Objects.requireNonNullElse(file.key(), file.from().name()));
                listed.add(sources.listed(key, file.from()));
            }
            if (anyOnAServer) {
                checks.excludeOlderNodes().run();
            }
            return withLiveJob(files.append(job, listed, attempt)).job();
        } finally {
            var _ = attempt.abandon();
        }
    }

    public Job addListed(String job, Collection<ListedFile> list) {
        return addListed(Caller.OPERATOR, job, list);
    }

    /** Room on the spool's disk for what a request needs only while it lasts. */
    public Scratch scratch() {
        return spool.scratch();
    }

    public Bodies bodiesFor(String job) {
        return bodiesFor(Caller.OPERATOR, job);
    }

    public Bodies bodiesFor(Caller caller, String job) {
        if (knownJobs.find(job).isEmpty()) {
            throw Rejection.jobNotFound(job);
        }
        return new Bodies(spool.batch(caller), orphans, maxFiles, new Bodies.Target() {
            private @Nullable Job seen;

            @Override
            public void expect(String key, long announcedSize) {
                // The commit checks this too. Here it spares the caller from sending a large body in vain.
                if (announcedSize > 0 && announcedSize <= Scratch.IN_MEMORY) {
                    return;
                }
                seen = seen == null ? jobs.get(job) : seen;
                if (seen.doneAdding() && files.find(job, List.of(key)).isEmpty()) {
                    throw new Rejection(Code.JOB_CLOSED, "The job is closed, and takes no new files");
                }
            }

            @Override
            public FileStore.Appended accept(Collection<NewFile> bodies, WriteAttempt attempt) {
                return withLiveJob(files.append(job, bodies, attempt));
            }
        });
    }

    /** Starts taking one body that goes in the place of a failed file, if the job has one with its key. */
    public Bodies correctionFor(Caller caller, String job) {
        jobs.get(job);
        return new Bodies(
                spool.batch(caller),
                orphans,
                1,
                (bodies, attempt) -> withLiveJob(
                        files.replace(job, (NewFile.Body) bodies.iterator().next(), attempt)));
    }

    public Bodies correctionFor(String job) {
        return correctionFor(Caller.OPERATOR, job);
    }

    /** Starts taking one body that makes a closed job of its own, at its key below this remote's root. */
    public Bodies bodyFor(Caller caller, String remote, @Nullable String idempotencyKey) {
        checks.checkDestination(remote);
        var request = JobRequest.to(new Location(remote, ""));
        return new Bodies(spool.batch(caller), orphans, 1, (bodies, attempt) -> {
            var body = (NewFile.Body) bodies.iterator().next();
            Idempotency idempotency =
                    Jobs.idempotency(caller, idempotencyKey, () -> remote + ':' + body.key() + body.sha256());
            return files.appendAlone(request, caller.owner(), body, idempotency, attempt);
        });
    }

    public Bodies bodyFor(String remote, @Nullable String idempotencyKey) {
        return bodyFor(Caller.OPERATOR, remote, idempotencyKey);
    }

    /** The resumable uploads in the spool. Open them only once. */
    public Uploads openUploads(Jobs owners, EngineClock clock) {
        return new Uploads(spool, new UploadIntake(owners, jobs, files, checks), clock);
    }

    static void checkCount(int count, int max) {
        if (count > max) {
            throw new Rejection(
                    Code.TOO_MANY_FILES,
                    "One request may add at most %d files (sluice.limits.max-files-per-request)".formatted(max));
        }
    }

    /** The files are kept by now, so the request must not be refused for want of what is being sent. */
    private FileStore.Appended withLiveJob(FileStore.Appended added) {
        try {
            return new FileStore.Appended(live.of(added.job()), added.repeats());
        } catch (Rejection _) {
            return added;
        }
    }
}
