package dev.sluice.upload.queue;

import dev.sluice.upload.job.FileState;
import dev.sluice.upload.job.Job;
import dev.sluice.upload.job.JobFile;
import dev.sluice.upload.job.JobRequest;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The files of jobs. */
public interface FileStore {
    /**
     * Adds all of the files or none. One that the job already has, with the same content or source, is passed over; any
     * other clash is rejected, and so is a new key for a closed job.
     */
    Added add(String job, List<? extends NewFile> files);

    /** Makes a closed job of one body in its remote's shared lane, unless this idempotency key made one before. */
    Added addAlone(JobRequest request, NewFile.Body body, @Nullable Idempotency idempotency);

    /** Those of these keys that the job has, in the order of their keys. */
    List<JobFile> find(String job, Collection<String> keys);

    /** Up to {@code limit} files whose keys come after {@code after}, in order. */
    List<JobFile> list(String job, @Nullable FileState state, String after, int limit);

    /** Those of these names in the spool that a queued or failed file still needs. */
    Set<String> neededBodies(Collection<String> names);

    /** The name of a node that is away and holds a queued body of this job. */
    Optional<String> absentHolder(String job);

    /**
     * The result of adding.
     *
     * @param repeats the files that were passed over
     */
    record Added(Job job, List<NewFile> repeats) {}
}
