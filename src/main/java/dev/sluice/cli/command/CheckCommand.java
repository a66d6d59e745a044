package dev.sluice.cli.command;

import dev.sluice.app.settings.Settings;
import dev.sluice.app.settings.SettingsException;
import dev.sluice.cli.run.SettingsOptions;
import dev.sluice.cli.terminal.Exit;
import dev.sluice.cli.terminal.HumanFormat;
import dev.sluice.cli.terminal.StandaloneRuntime;
import dev.sluice.cli.terminal.Table;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.engine.JobChecks;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.schedule.Schedule;
import dev.sluice.engine.source.Finder;
import dev.sluice.engine.source.Sources;
import dev.sluice.remote.Failure;
import dev.sluice.remote.Remote;
import dev.sluice.remote.check.Diagnosis;
import dev.sluice.remote.check.Step;
import dev.sluice.remote.file.FileSettings;
import dev.sluice.remote.settings.Permission;
import dev.sluice.remote.settings.RemoteSettings;
import dev.sluice.web.pages.PageFiles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Reads the settings and the pages, and tries each remote. It leaves the data folder alone, so the service may be running. */
@Command(name = "check", description = "Validates the settings and tries each remote.", footer = """

        It stores nothing, and says what it could not verify. It exits 0 if nothing
        fails, 2 if the settings or credentials are wrong, and 75 if a remote is only
        down or busy.

        Example:
          sluice check --config sluice.yaml""")
public final class CheckCommand implements Callable<Integer> {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    private final Terminal terminal;

    @Mixin
    SettingsOptions settingsOptions = new SettingsOptions();

    CheckCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Settings settings;
        try {
            settings = settingsOptions.load(terminal, Map.of());
        } catch (SettingsException e) {
            e.mistakes().forEach(terminal::tell);
            return Exit.USAGE.code;
        }
        var _ = PageFiles.read(settings);
        try (var standalone = new StandaloneRuntime(terminal)) {
            var remotes = new LinkedHashMap<String, Remote>();
            settings.remotes().forEach(remote -> remotes.put(remote.name(), remote.open(standalone.vertx())));
            List<String> mistakes = mistakesInSchedules(settings, remotes);
            if (!mistakes.isEmpty()) {
                remotes.values().forEach(Remote::close);
                mistakes.forEach(terminal::tell);
                return Exit.USAGE.code;
            }
            List<CompletableFuture<Diagnosis>> tries =
                    remotes.values().stream().map(CheckCommand::diagnose).toList();
            return report(
                            settings.remotes(),
                            tries.stream().map(CompletableFuture::join).toList())
                    .code;
        }
    }

    /** Applies the checks that the engine makes at start-up, which need the remotes and make no request. */
    private static List<String> mistakesInSchedules(Settings settings, Map<String, Remote> remotes) {
        var sources = new Sources(remotes, Set.of(FileSettings.realAddressOf(settings.dataDir())));
        var checks = new JobChecks(sources, Finder.ALL, () -> {});
        var mistakes = new ArrayList<String>();
        for (Schedule schedule : settings.schedules()) {
            try {
                checks.checkScheduled(schedule);
            } catch (Rejection e) {
                mistakes.add(e.detail());
            }
        }
        return mistakes;
    }

    private Exit report(List<RemoteSettings> remotes, List<Diagnosis> diagnoses) {
        var table = new Table("REMOTE", "TYPE", "RESULT", "FOUND");
        var notes = new ArrayList<String>();
        var writable = new ArrayList<String>();
        var exits = EnumSet.noneOf(Exit.class);
        for (int i = 0; i < remotes.size(); i++) {
            RemoteSettings remote = remotes.get(i);
            switch (diagnoses.get(i)) {
                case Diagnosis.Passed(String found, List<String> unverified) -> {
                    table.add(remote.name(), remote.type(), unverified.isEmpty() ? "ok" : "unverified", found);
                    unverified.forEach(what -> notes.add(remote.name() + ": could not verify " + what + "."));
                    if (remote.allowed().contains(Permission.WRITE) && !(remote instanceof FileSettings)) {
                        writable.add(remote.name());
                    }
                }
                case Diagnosis.Failed(Failure failure, Optional<Step> step, String advice) -> {
                    table.add(remote.name(), remote.type(), "failed", failure.reason());
                    step.ifPresent(
                            it -> notes.add(remote.name() + ": the step '" + it.label() + "' fails. " + advice + "."));
                    boolean lasting = failure instanceof Failure.Refused || failure instanceof Failure.Permanent;
                    exits.add(lasting ? Exit.USAGE : Exit.TRY_AGAIN);
                }
            }
        }
        if (!writable.isEmpty()) {
            notes.add("Nothing was stored, so the permission to write is not verified for: "
                    + String.join(", ", writable) + ".");
        }
        table.print(terminal);
        if (!notes.isEmpty()) {
            terminal.print("");
            notes.forEach(terminal::print);
        }
        return exits.stream().findFirst().orElse(Exit.OK);
    }

    /** Closes the remote when it has been tried. */
    private static CompletableFuture<Diagnosis> diagnose(Remote remote) {
        var silence = new Failure.Down("no answer in " + HumanFormat.time(TIMEOUT));
        return Fibers.uni(() -> {
                    try (remote) {
                        return Diagnosis.of(remote, remote.throttle().gate().lane());
                    }
                })
                .ifNoItem()
                .after(TIMEOUT)
                .recoverWithItem(new Diagnosis.Failed(silence, Optional.empty(), ""))
                .subscribeAsCompletionStage();
    }
}
