package dev.sluice.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cli.operator.ReloadCommand;
import dev.sluice.cli.operator.SchedulesCommand;
import dev.sluice.cli.rclone.ImportRcloneCommand;
import dev.sluice.cli.terminal.CommandException;
import dev.sluice.cli.terminal.Exit;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.engine.job.EnumNames;
import dev.sluice.engine.job.JobState;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.job.Skip;
import dev.sluice.remote.settings.Units;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The tree of commands, and how any of them fails. */
@Command(
        name = "sluice",
        description = "Moves very many files under a limit, from a queue that survives any crash.",
        synopsisSubcommandLabel = "COMMAND",
        commandListHeading = "%nCommands:%n",
        footer = """

                Examples:
                  sluice demo
                  sluice upload photos s3://backups/2026 -p 10
                  sluice sync s3://backups/2026 restored
                  sluice serve --config sluice.yaml
                  sluice upload --help""")
public final class SluiceCommand {
    private static final Pattern LOGIN_IN_URL = Pattern.compile("://\\S*@");
    private static final Set<String> HELP = Set.of("-h", "--help");
    private static final Set<String> VERSION = Set.of("-V", "--version");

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
        String first = args.length == 0 ? "--help" : args[0];
        CommandLine commands = commands(terminal, first.startsWith("-") && args.length > 1 ? "" : first);
        if (args.length == 0) {
            commands.usage(terminal.err());
            return Exit.USAGE.code;
        }
        return commands.execute(args);
    }

    public static CommandLine commands(Terminal terminal) {
        return commands(terminal, "");
    }

    /** Reading a command's annotations takes time, so where one is named, the others are left out. */
    private static CommandLine commands(Terminal terminal, String named) {
        var all = new LinkedHashMap<String, Supplier<Object>>();
        all.put("upload", () -> new TransferCommands.Upload(terminal));
        all.put("copy", () -> new TransferCommands.Copy(terminal));
        all.put("sync", () -> new TransferCommands.Sync(terminal));
        all.put("move", () -> new TransferCommands.Move(terminal));
        all.put("verify", () -> new TransferCommands.Verify(terminal));
        all.put("ls", () -> new ListCommand(terminal));
        all.put("serve", () -> new ServeCommand(terminal));
        all.put("demo", () -> new DemoCommand(terminal));
        all.put("jobs", () -> new JobsCommand(terminal));
        for (JobActionCommand.Action action : JobActionCommand.Action.values()) {
            all.put(EnumNames.of(action), () -> JobActionCommand.of(action, terminal));
        }
        all.put("schedules", () -> new SchedulesCommand(terminal));
        all.put("reload", () -> new ReloadCommand(terminal));
        all.put("check", () -> new CheckCommand(terminal));
        all.put("import-rclone", () -> new ImportRcloneCommand(terminal));
        all.put("sink", () -> new SinkCommand(terminal));
        all.put("completion", () -> new CompletionCommand(terminal));
        all.put("train", TrainCommand::new);
        if (all.containsKey(named) && !named.equals("completion")) {
            all.keySet().retainAll(Set.of(named));
        }
        var commands = new CommandLine(new SluiceCommand());
        if (!VERSION.contains(named)) {
            all.forEach((name, command) ->
                    commands.addSubcommand(name, HELP.contains(named) ? summaryOf(command.get()) : command.get()));
        }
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

    /** As much of a command as the list of commands shows. */
    private static Object summaryOf(Object command) {
        Command annotation = command.getClass().getAnnotation(Command.class);
        if (annotation == null) {
            return command;
        }
        CommandSpec summary = CommandSpec.create();
        summary.usageMessage().description(annotation.description()).hidden(annotation.hidden());
        return summary;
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
