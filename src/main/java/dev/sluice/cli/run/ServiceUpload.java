package dev.sluice.cli.run;

import dev.sluice.cli.client.ServiceClient;
import dev.sluice.cli.terminal.CommandException;
import dev.sluice.cli.terminal.Exit;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobJson;
import dev.sluice.engine.job.JobRequest;
import dev.sluice.engine.job.JobState;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.scan.Filter;
import dev.sluice.remote.settings.RemoteLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An upload through a service. Local files are handed over by an engine in this process whose destination is the job's
 * route for bodies, so that part has the retries, the checks and the resumption of any other upload.
 */
public record ServiceUpload(Terminal terminal, UploadOptions options, ServiceClient service) {

    public Exit run(RunReporter report) throws InterruptedException {
        if (!options.headers.isEmpty() || options.tenant != null || options.settings.config != null) {
            throw CommandException.usage(
                    "--header, --tenant and --config do not go with --server: the service has its own settings");
        }
        Location to = Location.parse(options.destination);
        if (UploadOptions.isLocation(options.source)) {
            if (options.filesFrom != null || options.dryRun || options.maxBytesPerSecond != null) {
                throw CommandException.usage(
                        "With --server, --files-from, --dry-run and --max-bytes-per-second need a SRC that is a local path");
            }
            return follow(service.create(options.request(Location.parse(options.source), to)), report);
        }
        try (LocalSource origin = LocalSource.of(options, () -> options.settings.load(terminal, Map.of()), terminal)) {
            return options.dryRun ? DryRun.list(origin, null, options, terminal) : handOver(origin, to, report);
        }
    }

    private Exit handOver(LocalSource origin, Location to, RunReporter report) throws InterruptedException {
        var _ = new Filter(options.include, options.exclude);
        JobRequest whole = options.request(origin.location(), to);
        String selection =
                JobJson.write(List.of(origin.location(), to, whole.include(), whole.exclude(), whole.skip()));
        var state = StateFolder.of(terminal, options, origin.path().toString(), service.address(), selection);
        state.create();
        Path note = state.path().resolve("service-job");
        Optional<Job> earlier = stillOpen(note);
        if (earlier.isPresent() && options.restart) {
            service.steer(earlier.get().id(), "cancel");
        }
        boolean anew = earlier.isEmpty() || options.restart;
        Job job = anew ? remember(service.create(options.request(null, to)), note) : earlier.get();

        var intake = new Destination(service.intake(job.id(), options.slowed(RemoteLimits.DEFAULT)), "", List.of());
        report.note("Handing the files to the service.");
        try (var run = new LocalRun(terminal, state, origin, intake, options.giveUpAfter)) {
            var request = JobRequest.of(
                    intake.location(), origin.location(), null, null, options.include, options.exclude, null, null);
            run.start(request, anew);
            RunReporter.Ending handed = report.follow(run);
            Job sent = handed.job();
            if (!sent.state().finished()
                    || (sent.state() != JobState.SUCCEEDED && sent.files().failed() == 0)) {
                return report.end(handed);
            }
        }
        return follow(service.steer(job.id(), "done-adding"), report);
    }

    private Exit follow(Job job, RunReporter report) throws InterruptedException {
        report.note("The service has the job " + job.id() + ".");
        return report.end(report.follow(new ServiceRun(service, job, options.giveUpAfter, report::note)));
    }

    /** The job of an earlier run that was cut short, if the service still takes files for it. */
    private Optional<Job> stillOpen(Path note) throws InterruptedException {
        try {
            return Optional.of(service.await(Files.readString(note), Duration.ZERO))
                    .filter(job -> !job.doneAdding());
        } catch (IOException _) {
            return Optional.empty();
        } catch (CommandException failure) {
            if (failure.exit() == Exit.TRY_AGAIN) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    private static Job remember(Job job, Path note) {
        try {
            Files.writeString(note, job.id());
            return job;
        } catch (IOException e) {
            throw CommandException.about(note.toString(), e);
        }
    }
}
