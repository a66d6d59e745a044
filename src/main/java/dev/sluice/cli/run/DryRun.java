package dev.sluice.cli.run;

import dev.sluice.cli.terminal.CommandException;
import dev.sluice.cli.terminal.Exit;
import dev.sluice.cli.terminal.HumanFormat;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.concurrent.flow.Flow;
import dev.sluice.concurrent.reactor.Fiber;
import dev.sluice.engine.job.FileState;
import dev.sluice.engine.job.JobJson;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.job.Skip;
import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.engine.scan.Filter;
import dev.sluice.engine.scan.Finder;
import dev.sluice.engine.scan.SourceTree;
import dev.sluice.engine.scan.Sources;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.file.FileSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Scans, and lists what would be sent as {@code --files-from} reads it. It changes nothing, here or there. */
public final class DryRun {
    private final UploadOptions options;
    private final Terminal terminal;
    private long files;
    private long bytes;
    private long skipped;
    private long failed;

    /** What {@code --json} prints in place of the list. */
    public record Totals(long files, long bytes, long skipped, long failed) {}

    private DryRun(UploadOptions options, Terminal terminal) {
        this.options = options;
        this.terminal = terminal;
    }

    /** With a null destination, the files would go to a service. */
    public static Exit list(
            LocalSource origin, @Nullable Destination destination, UploadOptions options, Terminal terminal)
            throws InterruptedException {
        Path states = StateFolder.all(terminal, options);
        var own = new HashSet<>(Set.of(FileSettings.realAddressOf(states)));
        if (destination != null) {
            own.add(destination.remote().realAddress(destination.path()));
        }
        Sources sources = origin.sources(own);
        Location to = destination == null ? Location.parse(options.destination) : destination.location();
        var run = new DryRun(options, terminal);
        SourceTree tree = sources.tree(origin.location(), to, new Filter(options.include, options.exclude));
        Finder finder = origin.finder(states);
        try {
            if (destination == null || options.skip == Skip.NONE) {
                finder.find(tree, run::add);
            } else {
                try (var skips = new DryRunSkips(origin, destination, sources, options, terminal)) {
                    run.addUnlessSkipped(
                            finder, tree, skips, destination.remote().limits().maxParallel());
                }
            }
        } catch (IOException e) {
            throw CommandException.about(options.source, e);
        } catch (FailureException e) {
            throw CommandException.usage(options.source + ": " + e.failure().reason());
        }
        return run.end(destination == null && options.skip != Skip.NONE);
    }

    private void addUnlessSkipped(Finder finder, SourceTree tree, DryRunSkips skips, int maxParallel)
            throws FailureException, InterruptedException {
        var search = Fiber.start(() -> {
            try (var flow = Flow.failFast(maxParallel)) {
                finder.find(tree, file -> {
                    try {
                        var _ = flow.add(() -> addUnlessSkipped(file, skips));
                    } catch (InterruptedException e) {
                        throw new CancellationException();
                    }
                });
                flow.await();
            }
            return true;
        });

        try {
            search.result().get();
        } catch (ExecutionException e) {
            Throwable cause = e.getCause();
            if (cause instanceof FailureException unreadable) {
                throw unreadable;
            }
            throw cause instanceof CommandException failure ? failure : new IllegalStateException(e);
        }
    }

    private void addUnlessSkipped(NewFile file, DryRunSkips skips) throws InterruptedException {
        try {
            if (file instanceof NewFile.Unsendable || !skips.skips(file)) {
                add(file);
            } else {
                countSkipped();
            }
        } catch (FailureException e) {
            add(new NewFile.Unsendable(file.key(), FileState.FAILED, e.failure().reason()));
        }
    }

    private synchronized void countSkipped() {
        skipped++;
    }

    private synchronized void add(NewFile file) {
        if (file instanceof NewFile.Unsendable(String key, FileState state, String reason)) {
            skipped += state == FileState.SKIPPED ? 1 : 0;
            failed += state == FileState.FAILED ? 1 : 0;
            if (state == FileState.FAILED || !options.quiet) {
                terminal.tell(RunReporter.line(state, key, reason));
            }
            return;
        }
        files++;
        bytes += file.size();
        if (!options.json) {
            terminal.print(FileList.line(file.key()));
        }
    }

    private synchronized Exit end(boolean serviceSkips) {
        if (options.json) {
            terminal.print(JobJson.write(new Totals(files, bytes, skipped, failed)));
        }
        if (!options.quiet) {
            terminal.tell("Dry run: %s (%s) to send%s. %s may leave fewer."
                    .formatted(
                            HumanFormat.files(files),
                            HumanFormat.size(bytes),
                            skipped == 0 ? "" : ", " + HumanFormat.count(skipped) + " skipped",
                            serviceSkips ? "The service applies --skip, which" : "Going on with an unfinished run"));
        }
        return failed == 0 ? Exit.OK : Exit.FAILED;
    }
}
