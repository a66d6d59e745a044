package dev.sluice.cli;

import dev.sluice.upload.job.Job;
import dev.sluice.upload.job.JobJson;
import dev.sluice.upload.job.Words;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Pauses, resumes, cancels or retries a job on a service. Each of these is the route of the same name. */
@Command
final class SteerCommand implements Callable<Integer> {
    private final Action action;
    private final Shell shell;

    @Parameters(paramLabel = "ID", description = "The job, as 'sluice jobs' lists it.")
    String id = "";

    @Mixin
    ServiceOptions options = new ServiceOptions();

    enum Action {
        PAUSE("Starts no more of a job's requests."),
        RESUME("Goes on with a paused job."),
        CANCEL("Ends a job, and drops its queued files."),
        RETRY("Queues a job's failed files again.");

        private final String description;

        Action(String description) {
            this.description = description;
        }
    }

    private SteerCommand(Action action, Shell shell) {
        this.action = action;
        this.shell = shell;
    }

    static CommandLine of(Action action, Shell shell) {
        var command = new CommandLine(new SteerCommand(action, shell));
        command.getCommandSpec()
                .name(Words.of(action))
                .usageMessage()
                .description(action.description)
                .footer("%nExample:%n  sluice " + Words.of(action) + " ID --server http://127.0.0.1:8080");
        return command;
    }

    @Override
    public Integer call() throws InterruptedException {
        Job job = options.client(shell).steer(id, Words.of(action));
        if (options.json) {
            shell.print(JobJson.write(job));
        } else {
            JobsCommand.tabulate(List.of(job), shell);
        }
        return Exit.OK.code;
    }
}
