package dev.sluice.cli;

import dev.sluice.upload.job.FileState;
import dev.sluice.upload.job.Job;
import dev.sluice.upload.job.JobFile;
import dev.sluice.upload.job.JobJson;
import dev.sluice.upload.job.JobState;
import dev.sluice.upload.job.Listing;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Lists a service's jobs, or shows one. */
@Command(name = "jobs", description = "Lists the service's jobs, or shows one with its failed files.", footer = """

        Examples:
          sluice jobs --state failed
          sluice jobs ID --json""")
final class JobsCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(arity = "0..1", paramLabel = "ID", description = "The job to show.")
    @Nullable
    String id;

    @Option(names = "--state", paramLabel = "STATE", description = "running, paused, succeeded, failed or cancelled.")
    @Nullable
    JobState state;

    @Option(names = "--limit", paramLabel = "N", description = "The most jobs, or failed files, to show. Default: 20.")
    int limit = 20;

    @Mixin
    ServiceOptions options = new ServiceOptions();

    JobsCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws InterruptedException {
        ServiceClient service = options.client(shell);
        if (id == null) {
            list(service.jobs(state, limit));
        } else {
            show(service, service.await(id, Duration.ZERO));
        }
        return Exit.OK.code;
    }

    /** One row for each job. */
    static void tabulate(List<Job> jobs, Shell shell) {
        var table = new Table("ID", "STATE", "DONE", "FAILED", "SIZE", "TO");
        for (Job job : jobs) {
            table.add(
                    job.id(),
                    job.state().word(),
                    Amounts.count(job.files().done() + job.files().skipped()) + "/"
                            + Amounts.count(job.files().total()),
                    Amounts.count(job.files().failed()),
                    Amounts.size(job.bytes().total()),
                    job.to().toString());
        }
        table.print(shell);
    }

    private void list(ServiceClient.JobPage page) {
        if (options.json) {
            shell.print(JobJson.write(page));
        } else if (page.items().isEmpty()) {
            shell.tell(state == null ? "The service has no jobs." : "No job is " + state.word() + ".");
        } else {
            tabulate(page.items(), shell);
            tellOfMore(page.next());
        }
    }

    private void show(ServiceClient service, Job job) throws InterruptedException {
        if (options.json) {
            shell.print(JobJson.write(job));
            return;
        }
        tabulate(List.of(job), shell);
        if (job.reason() != null) {
            shell.print(job.reason());
        }
        if (job.files().failed() > 0) {
            Listing<JobFile> failed = service.files(job.id(), FileState.FAILED, limit, null);
            failed.items().forEach(file -> shell.print(Report.line(file.state(), file.key(), file.reason())));
            tellOfMore(failed.next());
        }
    }

    private void tellOfMore(@Nullable String next) {
        if (next != null) {
            shell.tell("There are more; --limit shows up to " + Listing.MAX_LIMIT + ".");
        }
    }
}
