package dev.sluice.cli;

import dev.sluice.concurrent.flow.Flow;
import dev.sluice.remote.FailureException;
import dev.sluice.upload.job.FileState;
import dev.sluice.upload.job.JobJson;
import dev.sluice.upload.job.Location;
import dev.sluice.upload.job.Skip;
import dev.sluice.upload.queue.NewFile;
import dev.sluice.upload.scan.Filter;
import dev.sluice.upload.scan.Finder;
import dev.sluice.upload.scan.Sources;
import dev.sluice.upload.scan.Tree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Scans, and lists what would be sent as {@code --files-from} reads it. It changes nothing, here or there. */
final class DryRun {
    private final UploadOptions options;
    private final Shell shell;
    private long files;
    private long bytes;
    private long skipped;
    private long failed;

    /** What {@code --json} prints in place of the list. */
    record Totals(long files, long bytes, long skipped, long failed) {}

    private DryRun(UploadOptions options, Shell shell) {
        this.options = options;
        this.shell = shell;
    }

    /** With a null destination, the files would go to a service. */
    static Exit list(Origin origin, @Nullable Destination destination, UploadOptions options, Shell shell)
            throws InterruptedException {
        Path states = StateFolder.all(shell, options);
        var sources = new Sources(
                destination == null ? List.of(origin.remote()) : List.of(origin.remote(), destination.remote()),
                states);
        Location to = destination == null ? Location.parse(options.destination) : destination.location();
        var run = new DryRun(options, shell);
        Tree tree = sources.tree(origin.location(), to, new Filter(options.include, options.exclude));
        Finder finder = origin.finder(states);
        try {
            if (destination == null || options.skip == Skip.NONE) {
                finder.find(tree, run::add);
            } else {
                try (var skips = new DryRunSkips(origin, destination, sources, options, shell)) {
                    run.addUnlessSkipped(
                            finder, tree, skips, destination.remote().limits().maxParallel());
                }
            }
        } catch (IOException e) {
            throw Complaint.about(options.source, e);
        }
        return run.end(destination == null && options.skip != Skip.NONE);
    }

    private void addUnlessSkipped(Finder finder, Tree tree, DryRunSkips skips, int maxParallel)
            throws IOException, InterruptedException {
        var search = new FutureTask<>(() -> {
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
        Thread.startVirtualThread(search);
        try {
            search.get();
        } catch (ExecutionException e) {
            Throwable cause = e.getCause();
            if (cause instanceof IOException unreadable) {
                throw unreadable;
            }
            throw cause instanceof Complaint complaint ? complaint : new IllegalStateException(e);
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
                shell.tell(Report.line(state, key, reason));
            }
            return;
        }
        files++;
        bytes += file.size();
        if (!options.json) {
            shell.print(FileList.line(file.key()));
        }
    }

    private synchronized Exit end(boolean serviceSkips) {
        if (options.json) {
            shell.print(JobJson.write(new Totals(files, bytes, skipped, failed)));
        }
        if (!options.quiet) {
            shell.tell("Dry run: %s (%s) to send%s. %s may leave fewer."
                    .formatted(
                            Amounts.files(files),
                            Amounts.size(bytes),
                            skipped == 0 ? "" : ", " + Amounts.count(skipped) + " skipped",
                            serviceSkips ? "The service applies --skip, which" : "Going on with an unfinished run"));
        }
        return failed == 0 ? Exit.OK : Exit.FAILED;
    }
}
