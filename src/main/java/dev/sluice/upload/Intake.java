package dev.sluice.upload;

import dev.sluice.upload.dispatch.Equipment;
import dev.sluice.upload.job.Code;
import dev.sluice.upload.job.Job;
import dev.sluice.upload.job.JobRequest;
import dev.sluice.upload.job.Keys;
import dev.sluice.upload.job.ListedFile;
import dev.sluice.upload.job.Location;
import dev.sluice.upload.job.Rejection;
import dev.sluice.upload.queue.FileStore;
import dev.sluice.upload.queue.Idempotency;
import dev.sluice.upload.queue.NewFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Adding files to jobs. Each request adds all of its files or none. */
public final class Intake {
    private final Equipment equipment;
    private final FileStore files;
    private final RemoteControl remotes;
    private final LiveView live;
    private final int maxFiles;

    Intake(Equipment equipment, RemoteControl remotes, LiveView live, int maxFiles) {
        this.equipment = equipment;
        this.files = equipment.store().files();
        this.remotes = remotes;
        this.live = live;
        this.maxFiles = maxFiles;
    }

    /** Adds files that are on {@code file} remotes. */
    public Job addListed(String job, List<ListedFile> list) {
        equipment.store().jobs().get(job);
        checkCount(list.size(), maxFiles);
        var listed = new ArrayList<NewFile>();
        for (ListedFile file : list) {
            remotes.checkSource(file.from());
            String key = Keys.check(
                    Objects.requireNonNullElse(file.key(), file.from().name()));
            listed.add(equipment.sources().listed(key, file.from()));
        }
        return live.of(files.add(job, listed).job());
    }

    /** Starts taking bodies for a job. */
    public Bodies bodiesFor(String job) {
        boolean closed = equipment.store().jobs().get(job).doneAdding();
        return new Bodies(equipment.spool(), maxFiles, new Bodies.Target() {
            @Override
            public void expect(String key) {
                // The commit checks this too. Here it spares the caller from sending a large body in vain.
                if (closed && files.find(job, List.of(key)).isEmpty()) {
                    throw new Rejection(Code.JOB_CLOSED, "The job is closed, and takes no new files");
                }
            }

            @Override
            public FileStore.Added accept(List<NewFile.Body> bodies) {
                return withLiveJob(files.add(job, bodies));
            }
        });
    }

    /** Starts taking one body that makes a closed job of its own, at its key below this remote's root. */
    public Bodies bodyFor(String remote, @Nullable String idempotencyKey) {
        remotes.checkDestination(remote, Code.REMOTE_NOT_FOUND);
        var request = JobRequest.to(new Location(remote, ""));
        return new Bodies(equipment.spool(), 1, bodies -> {
            NewFile.Body body = bodies.getFirst();
            Idempotency idempotency = Jobs.idempotency(idempotencyKey, () -> remote + ':' + body.key() + body.sha256());
            return files.addAlone(request, body, idempotency);
        });
    }

    static void checkCount(int count, int most) {
        if (count > most) {
            throw new Rejection(
                    Code.TOO_MANY_FILES,
                    "One request may add at most %d files (sluice.limits.max-files-per-request)".formatted(most));
        }
    }

    private FileStore.Added withLiveJob(FileStore.Added added) {
        return new FileStore.Added(live.of(added.job()), added.repeats());
    }
}
