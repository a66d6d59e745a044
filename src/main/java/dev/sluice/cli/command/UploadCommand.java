package dev.sluice.cli.command;

import dev.sluice.app.settings.Settings;
import dev.sluice.cli.client.ServiceClient;
import dev.sluice.cli.run.Destination;
import dev.sluice.cli.run.DryRun;
import dev.sluice.cli.run.LocalRun;
import dev.sluice.cli.run.LocalSource;
import dev.sluice.cli.run.RunReporter;
import dev.sluice.cli.run.ServiceUpload;
import dev.sluice.cli.run.StateFolder;
import dev.sluice.cli.run.UploadOptions;
import dev.sluice.cli.terminal.CommandException;
import dev.sluice.cli.terminal.Exit;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.engine.job.JobRequest;
import dev.sluice.remote.settings.RemoteLimits;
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
public final class UploadCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    UploadOptions options = new UploadOptions();

    UploadCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (options.source.isEmpty() || options.destination.isEmpty()) {
            throw CommandException.usage("SRC and DEST cannot be empty; the working folder is '.'");
        }
        if (options.maxParallel != null
                && (options.maxParallel < 1 || options.maxParallel > RemoteLimits.MAX_PARALLEL)) {
            throw CommandException.usage("--max-parallel must be from 1 to " + RemoteLimits.MAX_PARALLEL);
        }
        try (var report = new RunReporter(terminal, options)) {
            if (options.server == null) {
                return here(report).code;
            }
            return new ServiceUpload(terminal, options, new ServiceClient(options.server, terminal)).run(report).code;
        }
    }

    private Exit here(RunReporter report) throws InterruptedException {
        // A sluice.yaml that happens to lie in the working folder must not stop an upload that has no use for it.
        Supplier<Settings> settings = () -> options.settings.load(terminal, Map.of());
        if (options.settings.config != null) {
            var _ = settings.get();
        }
        Destination destination = Destination.of(options, settings, terminal.env());
        destination.warnings().forEach(warning -> terminal.tell("Warning: " + warning));
        try (LocalSource origin = LocalSource.of(options, settings, terminal)) {
            if (options.dryRun) {
                return DryRun.list(origin, destination, options, terminal);
            }
            var state = StateFolder.of(terminal, options, origin, destination);
            JobRequest request = options.request(origin.location(), destination.location());
            try (var run = new LocalRun(terminal, state, origin, destination, options.giveUpAfter)) {
                run.start(request, options.restart);
                return report.end(report.follow(run));
            }
        }
    }
}
