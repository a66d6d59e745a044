package dev.sluice.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cli.terminal.CommandException;
import dev.sluice.cli.terminal.Exit;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.engine.job.JobState;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.job.Skip;
import dev.sluice.remote.settings.Units;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Objects;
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
public final class SluiceCommand {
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
    public static int run(Terminal terminal, String... args) {
        CommandLine commands = commands(terminal);
        if (args.length == 0) {
            commands.usage(terminal.err());
            return Exit.USAGE.code;
        }
        return commands.execute(args);
    }

    public static CommandLine commands(Terminal terminal) {
        var commands = new CommandLine(new SluiceCommand())
                .addSubcommand(new UploadCommand(terminal))
                .addSubcommand(new ServeCommand(terminal))
                .addSubcommand(new DemoCommand(terminal))
                .addSubcommand(new JobsCommand(terminal));
        for (JobActionCommand.Action action : JobActionCommand.Action.values()) {
            commands.addSubcommand(JobActionCommand.of(action, terminal));
        }
        commands.addSubcommand(new CheckCommand(terminal))
                .addSubcommand(new SinkCommand(terminal))
                .addSubcommand(new CompletionCommand(terminal))
                .addSubcommand(new TrainCommand());
        commands.getCommandSpec().versionProvider(SluiceCommand::readVersion);
        return commands.registerConverter(Duration.class, text -> convert(text, Units::duration))
                .registerConverter(Size.class, text -> new Size(convert(text, Units::size)))
                .registerConverter(Skip.class, text -> convert(text, Skip::parse))
                .registerConverter(JobState.class, text -> convert(text, JobState::parse))
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setUsageHelpLongOptionsMaxWidth(28)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setParameterExceptionHandler((misuse, _) -> misused(terminal, misuse))
                .setExecutionExceptionHandler((thrown, _, _) -> {
                    CommandException failure = CommandException.of(thrown).orElseThrow(() -> thrown);
                    terminal.tell(failure.line());
                    return failure.exit().code;
                });
    }

    public record Size(long bytes) {}

    /** The version in the pom, which the build writes into a resource. */
    public static String[] readVersion() throws IOException {
        try (InputStream file = Objects.requireNonNull(SluiceCommand.class.getResourceAsStream("version.txt"))) {
            return new String[] {"sluice " + new String(file.readAllBytes(), UTF_8).strip()};
        }
    }

    private static <T> T convert(String text, Function<String, T> parse) {
        try {
            return parse.apply(text);
        } catch (IllegalArgumentException | Rejection e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    private static int misused(Terminal terminal, ParameterException misuse) {
        terminal.tell(LOGIN_IN_URL.matcher(String.valueOf(misuse.getMessage())).replaceAll("://***@"));
        UnmatchedArgumentException.printSuggestions(misuse, terminal.err());
        terminal.tell("See '" + misuse.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return Exit.USAGE.code;
    }
}
