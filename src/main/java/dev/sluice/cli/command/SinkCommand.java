package dev.sluice.cli.command;

import dev.sluice.cli.terminal.CommandException;
import dev.sluice.cli.terminal.Exit;
import dev.sluice.cli.terminal.StandaloneRuntime;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.concurrent.routine.Sink;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs a {@link Sink} until the process is stopped. */
@Command(name = "sink", description = "Runs a loopback server that discards uploads, for load tests.", footer = """

        It prints its URL once it listens, and answers 204 to everything.

        Example:
          sluice sink --port 9090 --latency 20ms""")
public final class SinkCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--port", paramLabel = "N", description = "Default: 9090; 0 takes any free port.")
    int port = 9090;

    @Option(names = "--latency", paramLabel = "TIME", description = "How long each answer takes, such as 20ms.")
    Duration latency = Duration.ZERO;

    SinkCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (port < 0 || port > 65_535) {
            throw CommandException.usage("--port must be from 0 to 65535, not " + port);
        }
        try (var standalone = new StandaloneRuntime(terminal)) {
            terminal.print("http://127.0.0.1:"
                    + Sink.start(standalone.vertx(), port, latency).get().port());
            new CountDownLatch(1).await();
            return Exit.OK.code;
        } catch (ExecutionException e) {
            throw CommandException.usage("Cannot listen on port %d: %s"
                    .formatted(port, Objects.requireNonNull(e.getCause()).getMessage()));
        }
    }
}
