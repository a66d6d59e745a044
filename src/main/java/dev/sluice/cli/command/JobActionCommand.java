package dev.sluice.cli.command;

import dev.sluice.cli.client.ServiceOptions;
import dev.sluice.cli.terminal.Exit;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.engine.job.EnumNames;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobJson;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Pauses, resumes, cancels or retries a job on a service. Each of these is the route of the same name. */
@Command
public final class JobActionCommand implements Callable<Integer> {
    private final Action action;
    private final Terminal terminal;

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

    private JobActionCommand(Action action, Terminal terminal) {
        this.action = action;
        this.terminal = terminal;
    }

    static CommandLine of(Action action, Terminal terminal) {
        var command = new CommandLine(new JobActionCommand(action, terminal));
        command.getCommandSpec()
                .name(EnumNames.of(action))
                .usageMessage()
                .description(action.description)
                .footer("%nExample:%n  sluice " + EnumNames.of(action) + " ID --server http://127.0.0.1:8080");
        return command;
    }

    @Override
    public Integer call() throws InterruptedException {
        Job job = options.client(terminal).steer(id, EnumNames.of(action));
        if (options.json) {
            terminal.print(JobJson.write(job));
        } else {
            JobsCommand.tabulate(List.of(job), terminal);
        }
        return Exit.OK.code;
    }
}
