package dev.sluice.cli;

import dev.sluice.engine.job.JobJson;
import dev.sluice.engine.job.Rules;
import dev.sluice.store.sqlite.Sqlite;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Starts the libraries that a transfer needs on a second core, while the first is busy with the arguments. */
final class Preloader implements AutoCloseable {
    private static final Set<String> TRANSFERS = Set.of("upload", "copy", "sync", "move", "verify");
    private static final Duration MAX_WAIT = Duration.ofSeconds(5);

    private final Thread thread =
            Thread.ofPlatform().name("sluice-preload").daemon().unstarted(Preloader::load);

    Preloader(List<String> args) {
        if (!args.isEmpty() && TRANSFERS.contains(args.getFirst()) && !args.contains("--help")) {
            thread.start();
        }
    }

    /** An exit in the middle would leave SQLite's library in the temporary folder. */
    @Override
    public void close() {
        try {
            thread.join(MAX_WAIT.toMillis());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private static void load() {
        try {
            Sqlite.preload();
            var _ = JobJson.write(Rules.DEFAULT);
        } catch (RuntimeException | LinkageError _) {
            // The command meets the same fault, and reports it.
        }
    }
}
