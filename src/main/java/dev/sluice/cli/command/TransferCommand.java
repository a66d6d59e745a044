package dev.sluice.cli.command;

import dev.sluice.cli.run.LocalTransfer;
import dev.sluice.cli.run.RunReporter;
import dev.sluice.cli.run.ServiceUpload;
import dev.sluice.cli.run.StateFolder;
import dev.sluice.cli.run.TransferOptions;
import dev.sluice.cli.side.Origin;
import dev.sluice.cli.side.RemotePath;
import dev.sluice.cli.side.StandardInput;
import dev.sluice.cli.terminal.CommandException;
import dev.sluice.cli.terminal.Exit;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.engine.job.JobRequest;
import dev.sluice.engine.job.Keys;
import dev.sluice.engine.job.Rules;
import dev.sluice.engine.job.Skip;
import dev.sluice.remote.settings.RemoteLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;

/** Runs a job from SRC to DEST, in this process or through a service. */
public abstract class TransferCommand implements Callable<Integer> {
    private final Terminal terminal;
    private final Skip usualSkip;

    @Mixin
    TransferOptions options = new TransferOptions();

    TransferCommand(Terminal terminal, Skip usualSkip) {
        this.terminal = terminal;
        this.usualSkip = usualSkip;
    }

    Rules rules() {
        return Rules.DEFAULT;
    }

    @Override
    public Integer call() throws InterruptedException {
        options.complete(rules(), usualSkip);
        checkUsage();
        if (!options.dryRun) {
            terminal.timeLines();
        }
        options.readGlobs(terminal);
        if (options.readsStandardInput()) {
            return sendStandardInput(Objects.requireNonNull(options.name)).code;
        }
        try (var report = new RunReporter(terminal, options)) {
            if (options.server != null && RemotePath.isLocation(options.source)) {
                return throughService(options.server).run(report).code;
            }
            try (Origin origin = options.origin(terminal)) {
                return send(origin, report).code;
            }
        }
    }

    private void checkUsage() {
        if (options.source.isEmpty() || options.destination.isEmpty()) {
            throw CommandException.usage("SRC and DEST cannot be empty; the working folder is '.'");
        }
        if (options.maxParallel != null
                && (options.maxParallel < 1 || options.maxParallel > RemoteLimits.MAX_PARALLEL)) {
            throw CommandException.usage("--max-parallel must be from 1 to " + RemoteLimits.MAX_PARALLEL);
        }
        if (options.name != null) {
            Keys.check(options.name);
        }
        if (options.readsStandardInput()
                && (options.name == null
                        || options.filesFrom != null
                        || options.dryRun
                        || !options.rules().equals(Rules.DEFAULT))) {
            throw CommandException.usage(
                    "Standard input needs upload or copy with --name KEY, and takes no --files-from, --min-age or --dry-run. Write ./- for a file of that name");
        }
        if (options.jobName != null) {
            JobRequest.checkName(options.jobName);
        }
        checkFiles();
        if (options.server != null) {
            ServiceUpload.check(options);
            return;
        }
        options.authority.checkFor(options.source, options.destination);
        if (options.settings.config != null) {
            var _ = options.settings.load(terminal, Map.of());
        }
    }

    private void checkFiles() {
        List<Path> read = new ArrayList<>(options.excludeFrom);
        Optional.ofNullable(options.filesFrom).ifPresent(read::add);
        if (Collections.frequency(read, Path.of("-")) + (options.readsStandardInput() ? 1 : 0) > 1) {
            throw CommandException.usage("Only one of SRC, --files-from and --exclude-from can be standard input");
        }
        Path report = options.report;
        if (report != null
                && Stream.of(read.stream(), Stream.of(Path.of(options.source)), Stream.ofNullable(options.failedTo))
                        .flatMap(paths -> paths)
                        .anyMatch(other -> isSameFile(report, other))) {
            throw CommandException.usage("--report needs a file of its own, since it replaces " + report);
        }
    }

    private static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException _) {
            return false;
        }
    }

    /** The copy stays unless it has been sent, since the pipe cannot be read again. */
    private Exit sendStandardInput(String key) throws InterruptedException {
        String place = options.server != null
                ? options.server + options.destination
                : options.destination(terminal).address();
        Path copy = StandardInput.save(terminal.in(), StateFolder.forInput(terminal, options, place, key));
        Exit exit = Exit.FAILED;
        try (var report = new RunReporter(terminal, options);
                Origin origin = Origin.standIn(copy, "standard input", key, options.context(terminal))) {
            exit = send(origin, report);
            return exit;
        } finally {
            if (exit == Exit.OK) {
                StandardInput.discard(copy);
            } else {
                terminal.tell("The input is kept in " + copy + ". To send it, give that path in place of -.");
            }
        }
    }

    private Exit send(Origin origin, RunReporter report) throws InterruptedException {
        return options.server == null
                ? new LocalTransfer(terminal, options).run(origin, report)
                : throughService(options.server).handOver(origin, report);
    }

    private ServiceUpload throughService(String url) {
        return new ServiceUpload(terminal, options, options.authority.service(url, terminal));
    }
}
