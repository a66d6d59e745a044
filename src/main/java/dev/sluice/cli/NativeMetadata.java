package dev.sluice.cli;

import dev.sluice.cli.client.ServiceClient;
import dev.sluice.cli.client.ServiceOptions;
import dev.sluice.cli.command.CheckCommand;
import dev.sluice.cli.command.CompletionCommand;
import dev.sluice.cli.command.DemoCommand;
import dev.sluice.cli.command.JobActionCommand;
import dev.sluice.cli.command.JobsCommand;
import dev.sluice.cli.command.ListCommand;
import dev.sluice.cli.command.ServeCommand;
import dev.sluice.cli.command.SinkCommand;
import dev.sluice.cli.command.SluiceCommand;
import dev.sluice.cli.command.TrainCommand;
import dev.sluice.cli.command.TransferCommand;
import dev.sluice.cli.command.TransferCommands;
import dev.sluice.cli.operator.ReloadCommand;
import dev.sluice.cli.operator.SchedulesCommand;
import dev.sluice.cli.rclone.ImportRcloneCommand;
import dev.sluice.cli.run.DryRun;
import dev.sluice.cli.run.SettingsOptions;
import dev.sluice.cli.run.TransferOptions;
import dev.sluice.cli.side.AuthorityOption;
import dev.sluice.engine.job.FileState;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobRequest;
import dev.sluice.engine.job.Rules;
import dev.sluice.engine.queue.Change;
import dev.sluice.engine.queue.ScheduleStore;
import dev.sluice.engine.queue.model.Activity;
import dev.sluice.engine.queue.model.LaneId;
import dev.sluice.engine.queue.model.Steering;
import dev.sluice.engine.schedule.ScheduleView;
import dev.sluice.engine.source.RemoteFile;
import dev.sluice.engine.view.RemoteView;
import dev.sluice.remote.auth.AwsCalls;
import dev.sluice.remote.capability.Receipt;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.sqlite.JDBC;

/**
 * What a native binary must keep for reflection, and Quarkus cannot find by itself. A class brings its nested classes,
 * and the types of its own fields but not of theirs. The rest is in {@code reachability-metadata.json}.
 */
@RegisterForReflection(
        targets = {
            // Read by picocli.
            AuthorityOption.class,
            CheckCommand.class,
            CompletionCommand.class,
            DemoCommand.class,
            ImportRcloneCommand.class,
            JobsCommand.class,
            ReloadCommand.class,
            SchedulesCommand.class,
            ScheduleView[].class,
            ServeCommand.class,
            ServiceOptions.class,
            SettingsOptions.class,
            SinkCommand.class,
            SluiceCommand.class,
            JobActionCommand.class,
            TrainCommand.class,
            TransferCommand.class,
            TransferCommands.class,
            ListCommand.class,
            TransferOptions.class,
            // Read and written by Jackson, in packages that know nothing of Quarkus or outside any route.
            Activity.class,
            Change.class,
            DryRun.Totals.class,
            FileState.class,
            Job.class,
            JobRequest.class,
            LaneId.class,
            Receipt.class,
            RemoteFile.class,
            RemoteView.class,
            Rules.class,
            ScheduleStore.State.class,
            ServiceClient.RemoteFilePage.class,
            ServiceClient.FilePage.class,
            ServiceClient.JobPage.class,
            ServiceClient.Problem.class,
            Steering.class,
            String[].class,
            // Instantiated by the AWS SDK.
            AwsCalls.class,
            // Instantiated by the connection pool.
            JDBC.class
        })
final class NativeMetadata {
    private NativeMetadata() {}
}
