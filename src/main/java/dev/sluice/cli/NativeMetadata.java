package dev.sluice.cli;

import dev.sluice.upload.job.Job;
import dev.sluice.upload.job.JobRequest;
import dev.sluice.upload.job.RemoteView;
import dev.sluice.upload.queue.Activity;
import dev.sluice.upload.queue.Change;
import dev.sluice.upload.queue.LaneId;
import dev.sluice.upload.queue.Steering;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.sqlite.JDBC;

/**
 * What a native binary must keep for reflection, and Quarkus cannot find by itself. A class brings its nested classes,
 * and the types of its own fields but not of theirs. The libraries' share is in the pom's {@code native} profile.
 */
@RegisterForReflection(
        targets = {
            // Read by picocli.
            CheckCommand.class,
            CompletionCommand.class,
            DemoCommand.class,
            JobsCommand.class,
            ServeCommand.class,
            ServiceOptions.class,
            SettingsOptions.class,
            SinkCommand.class,
            SluiceCommand.class,
            SteerCommand.class,
            TrainCommand.class,
            UploadCommand.class,
            UploadOptions.class,
            // Read and written by Jackson, in packages that know nothing of Quarkus or outside any route.
            Activity.class,
            Change.class,
            DryRun.Totals.class,
            Job.class,
            JobRequest.class,
            LaneId.class,
            RemoteView.class,
            ServiceClient.FilePage.class,
            ServiceClient.JobPage.class,
            ServiceClient.Problem.class,
            Steering.class,
            String[].class,
            // Instantiated by the connection pool.
            JDBC.class
        })
final class NativeMetadata {
    private NativeMetadata() {}
}
