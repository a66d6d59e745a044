package dev.sluice.cli;

import dev.sluice.app.Units;
import dev.sluice.upload.job.JobState;
import dev.sluice.upload.job.Rejection;
import dev.sluice.upload.job.Skip;
import java.time.Duration;
import java.util.function.Function;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The tree of commands, and how any of them fails. */
@Command(
        name = "sluice",
        description = "Uploads very many files under a limit, from a queue that survives any crash.",
        synopsisSubcommandLabel = "COMMAND",
        commandListHeading = "%nCommands:%n",
        footer = """

                Examples:
                  sluice demo
                  sluice upload photos s3://backups/2026 -p 10
                  sluice serve --config sluice.yaml
                  sluice upload --help""")
final class SluiceCommand {
    private static final Pattern LOGIN_IN_URL = Pattern.compile("://\\S*@");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = 100,
            description = "Shows this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Shows the version.")
    boolean version;

    /** Runs the command that the arguments name, and gives its exit code. */
    static int run(Shell shell, String... args) {
        CommandLine commands = commands(shell);
        if (args.length == 0) {
            commands.usage(shell.err());
            return Exit.USAGE.code;
        }
        return commands.execute(args);
    }

    static CommandLine commands(Shell shell) {
        var commands = new CommandLine(new SluiceCommand())
                .addSubcommand(new UploadCommand(shell))
                .addSubcommand(new ServeCommand(shell))
                .addSubcommand(new DemoCommand(shell))
                .addSubcommand(new JobsCommand(shell));
        for (SteerCommand.Action action : SteerCommand.Action.values()) {
            commands.addSubcommand(SteerCommand.of(action, shell));
        }
        commands.addSubcommand(new CheckCommand(shell))
                .addSubcommand(new SinkCommand(shell))
                .addSubcommand(new CompletionCommand(shell))
                .addSubcommand(new TrainCommand());
        commands.getCommandSpec().versionProvider(new Version());
        return commands.registerConverter(Duration.class, text -> convert(text, Units::duration))
                .registerConverter(Size.class, text -> new Size(convert(text, Units::size)))
                .registerConverter(Skip.class, text -> convert(text, Skip::parse))
                .registerConverter(JobState.class, text -> convert(text, JobState::parse))
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setUsageHelpLongOptionsMaxWidth(28)
                .setOut(shell.out())
                .setErr(shell.err())
                .setParameterExceptionHandler((misuse, _) -> misused(shell, misuse))
                .setExecutionExceptionHandler((thrown, _, _) -> {
                    Complaint complaint = Complaint.of(thrown).orElseThrow(() -> thrown);
                    shell.tell(complaint.line());
                    return complaint.exit().code;
                });
    }

    /** A number of bytes, as a flag's value. */
    record Size(long bytes) {}

    private static <T> T convert(String text, Function<String, T> parse) {
        try {
            return parse.apply(text);
        } catch (IllegalArgumentException | Rejection e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    private static int misused(Shell shell, ParameterException misuse) {
        shell.tell(LOGIN_IN_URL.matcher(String.valueOf(misuse.getMessage())).replaceAll("://***@"));
        UnmatchedArgumentException.printSuggestions(misuse, shell.err());
        shell.tell("See '" + misuse.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return Exit.USAGE.code;
    }
}
