package dev.sluice.cli;

import dev.sluice.app.Remotes;
import dev.sluice.app.Settings;
import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.remote.Failure;
import dev.sluice.remote.Remote;
import dev.sluice.remote.RemoteSettings;
import dev.sluice.remote.Result;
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
final class CheckCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Shell shell;

    @Mixin
    SettingsOptions settingsOptions = new SettingsOptions();

    CheckCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        Settings settings = settingsOptions.load(shell, Map.of());
        var _ = PageFiles.read(settings);
        try (var standalone = new Standalone(shell)) {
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
                        boolean lasting = failure instanceof Failure.Refused || failure instanceof Failure.Hopeless;
                        exits.add(lasting ? Exit.USAGE : Exit.TRY_AGAIN);
                    }
                }
            }
            table.print(shell);
            return exits.stream().findFirst().orElse(Exit.OK).code;
        }
    }

    private static CompletableFuture<Result<String>> check(Vertx vertx, RemoteSettings settings) {
        Remote remote = Remotes.open(vertx, settings);
        return Fibers.uni(() -> {
                    try (remote) {
                        return remote.check(remote.throttle().gate().lane());
                    }
                })
                .ifNoItem()
                .after(PATIENCE)
                .recoverWithItem(new Result.Failed<>(new Failure.Down("no answer in " + Amounts.time(PATIENCE))))
                .subscribeAsCompletionStage();
    }
}
