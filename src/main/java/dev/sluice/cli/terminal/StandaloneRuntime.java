package dev.sluice.cli.terminal;

import io.quarkus.bootstrap.logging.InitialConfigurator;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** What Quarkus would provide, for the commands that run without it: Vert.x, and somewhere for warnings to go. */
public final class StandaloneRuntime implements AutoCloseable {
    private final Vertx vertx;

    public StandaloneRuntime(Terminal terminal) {
        // Until Quarkus configures logging, every message of every level is kept in a queue.
        if (!InitialConfigurator.DELAYED_HANDLER.isActivated()) {
            Logger.getLogger("").setLevel(Level.WARNING);
            // The engine warns of failed files and held remotes, which the commands report in their own way.
            Logger.getLogger("dev.sluice").setLevel(Level.SEVERE);
            Logger.getLogger("io.agroal").setLevel(Level.SEVERE);
            InitialConfigurator.DELAYED_HANDLER.setHandlers(new Handler[] {warningsTo(terminal)});
        }
        vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(Runtime.getRuntime().availableProcessors())
                // A process that was suspended with Ctrl-Z looks like one whose event loops were blocked.
                .setMaxEventLoopExecuteTime(Long.MAX_VALUE)
                .setUseDaemonThread(true)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
    }

    public Vertx vertx() {
        return vertx;
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }

    private static Handler warningsTo(Terminal terminal) {
        return new Handler() {
            @Override
            public void publish(LogRecord entry) {
                if (entry.getLevel().intValue() >= Level.WARNING.intValue()) {
                    String cause = entry.getThrown() == null ? "" : ": " + entry.getThrown();
                    terminal.tell("Warning: " + new SimpleFormatter().formatMessage(entry) + cause);
                }
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
    }
}
