package dev.sluice.cli.run;

import dev.sluice.cli.terminal.CommandException;
import dev.sluice.engine.job.FileState;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobFile;
import dev.sluice.engine.view.Listing;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job that a command follows to its end, wherever it runs. */
interface Run {
    /** The job as soon as it has finished, or as it is when the time is up. */
    Job await(Duration timeout) throws InterruptedException;

    /** Why it is no use waiting any longer, if that is so. */
    Optional<CommandException> reasonToGiveUp();

    /** Ends this process's part in the job, and gives the job as it then is. */
    Job stop() throws InterruptedException;

    Listing<JobFile> files(FileState state, @Nullable String cursor) throws InterruptedException;

    /** What the user can do about a job that was left unfinished. */
    String nextStep();
}
