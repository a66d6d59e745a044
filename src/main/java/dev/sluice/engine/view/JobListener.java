package dev.sluice.engine.view;

import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobJson;
import org.jspecify.annotations.Nullable;

/** Hears of a job that it follows. All listeners are called by one fiber, so none may block or throw. */
public interface JobListener {
    /** The job as it is now. Nothing comes after a finished one. */
    void updated(Update update);

    /** The job is gone, or cannot be read. Nothing comes after this. */
    void failed(RuntimeException failure);

    /** One reading of a job, which all its listeners share. */
    final class Update {
        private final Job job;
        private @Nullable String json;

        Update(Job job) {
            this.job = job;
        }

        public Job job() {
            return job;
        }

        /** The job as one line of JSON, which is written once for all. */
        public synchronized String json() {
            if (json == null) {
                json = JobJson.write(job);
            }
            return json;
        }
    }
}
