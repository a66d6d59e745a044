package dev.sluice.cli;

import dev.sluice.upload.job.FileState;
import dev.sluice.upload.job.JobJson;
import dev.sluice.upload.job.Location;
import dev.sluice.upload.queue.NewFile;
import dev.sluice.upload.scan.Filter;
import dev.sluice.upload.scan.Sources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Scans, and lists what it finds as {@code --files-from} reads it. It opens no store and makes no request. */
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
    static Exit list(Origin origin, @Nullable Destination destination, UploadOptions options, Shell shell) {
        Path states = StateFolder.all(shell, options);
        var sources = new Sources(
                destination == null ? List.of(origin.remote()) : List.of(origin.remote(), destination.remote()),
                states);
        Location to = destination == null ? Location.parse(options.destination) : destination.location();
        var run = new DryRun(options, shell);
        try {
            origin.finder(states)
                    .find(sources.tree(origin.location(), to, new Filter(options.include, options.exclude)), run::add);
        } catch (IOException e) {
            throw Complaint.about(options.source, e);
        }
        return run.end();
    }

    private void add(NewFile file) {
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

    private Exit end() {
        if (options.json) {
            shell.print(JobJson.write(new Totals(files, bytes, skipped, failed)));
        }
        if (!options.quiet) {
            shell.tell("Dry run: found %s (%s). --skip and earlier runs may leave fewer to send."
                    .formatted(Amounts.files(files), Amounts.size(bytes)));
        }
        return failed == 0 ? Exit.OK : Exit.FAILED;
    }
}
