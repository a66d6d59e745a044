package dev.sluice.cli;

import dev.sluice.app.Settings;
import dev.sluice.remote.RemoteLimits;
import dev.sluice.upload.job.JobRequest;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Uploads a file or a folder, in this process or through a service. */
@Command(
        name = "upload",
        description = "Uploads a file, or a folder's contents.",
        abbreviateSynopsis = true,
        sortOptions = false,
        footer = """

                Run it again after any failure or crash, and it sends only what is left.
                A named remote keeps its own limit, but this process has that limit to itself:
                only --server shares a limit with a running service.

                Exit codes: 0 all sent; 1 files failed; 2 bad usage, settings or credentials;
                75 worth running again; 130 and 143 stopped by SIGINT and SIGTERM.

                Examples:
                  sluice upload photos s3://backups/2026 -p 10 --exclude '*.tmp'
                  sluice upload photos /mnt/backup --skip sent-unchanged
                  sluice upload out https://partner.example/inbox --header "X-Key: $KEY"
                  sluice upload out partner:inbox --server http://127.0.0.1:8080""")
final class UploadCommand implements Callable<Integer> {
    private final Shell shell;

    @Mixin
    UploadOptions options = new UploadOptions();

    UploadCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (options.source.isEmpty() || options.destination.isEmpty()) {
            throw Complaint.usage("SRC and DEST cannot be empty; the working folder is '.'");
        }
        if (options.maxParallel != null
                && (options.maxParallel < 1 || options.maxParallel > RemoteLimits.MOST_PARALLEL)) {
            throw Complaint.usage("--max-parallel must be from 1 to " + RemoteLimits.MOST_PARALLEL);
        }
        try (var report = new Report(shell, options)) {
            return (options.server == null
                            ? here(report)
                            : new ServiceUpload(shell, options, options.server).run(report))
                    .code;
        }
    }

    private Exit here(Report report) throws InterruptedException {
        // A sluice.yaml that happens to lie in the working folder must not stop an upload that has no use for it.
        Supplier<Settings> settings = () -> options.settings.load(shell, Map.of());
        if (options.settings.config != null) {
            var _ = settings.get();
        }
        Destination destination = Destination.of(options, settings, shell.env());
        try (Origin origin = Origin.of(options, settings, shell)) {
            if (options.dryRun) {
                return DryRun.list(origin, destination, options, shell);
            }
            var state = StateFolder.of(shell, options, origin, destination);
            JobRequest request = options.request(origin.location(), destination.location());
            try (var run = new LocalRun(shell, state, origin, destination, options.giveUpAfter)) {
                run.start(request, options.restart);
                return report.end(report.follow(run));
            }
        }
    }
}
