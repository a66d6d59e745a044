package dev.sluice.cli.command;

import dev.sluice.app.settings.Settings;
import dev.sluice.cli.run.SettingsOptions;
import dev.sluice.cli.terminal.Exit;
import dev.sluice.cli.terminal.HumanFormat;
import dev.sluice.cli.terminal.StandaloneRuntime;
import dev.sluice.cli.terminal.Table;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.remote.Failure;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.remote.settings.RemoteSettings;
import dev.sluice.web.pages.PageFiles;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Reads the settings and the pages, and tries each remote. It leaves the data folder alone, so the service may be running. */
@Command(name = "check", description = "Validates the settings and tries each remote.", footer = """

        It stores nothing. It exits 0 if all is well, 2 if the settings or credentials
        are wrong, and 75 if a remote is only down or busy.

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
        Settings settings = settingsOptions.load(terminal, Map.of());
        var _ = PageFiles.read(settings);
        try (var standalone = new StandaloneRuntime(terminal)) {
            List<CompletableFuture<Result<String>>> tries = settings.remotes().stream()
                    .map(remote -> check(standalone.vertx(), remote))
                    .toList();
            var table = new Table("REMOTE", "TYPE", "RESULT", "FOUND");
            var exits = EnumSet.noneOf(Exit.class);
            for (int i = 0; i < tries.size(); i++) {
                RemoteSettings remote = settings.remotes().get(i);
                switch (tries.get(i).join()) {
                    case Result.Ok<String>(String found) -> table.add(remote.name(), remote.type(), "ok", found);
                    case Result.Failed<String>(Failure failure) -> {
                        table.add(remote.name(), remote.type(), "failed", failure.reason());
                        boolean lasting = failure instanceof Failure.Refused || failure instanceof Failure.Permanent;
                        exits.add(lasting ? Exit.USAGE : Exit.TRY_AGAIN);
                    }
                }
            }
            table.print(terminal);
            return exits.stream().findFirst().orElse(Exit.OK).code;
        }
    }

    private static CompletableFuture<Result<String>> check(Vertx vertx, RemoteSettings settings) {
        Remote remote = settings.open(vertx);
        return Fibers.uni(() -> {
                    try (remote) {
                        return remote.check(remote.throttle().gate().lane());
                    }
                })
                .ifNoItem()
                .after(TIMEOUT)
                .recoverWithItem(new Result.Failed<>(new Failure.Down("no answer in " + HumanFormat.time(TIMEOUT))))
                .subscribeAsCompletionStage();
    }
}
