package dev.sluice.cli.command;

import dev.sluice.cli.terminal.StopSignal;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.web.Service;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Serves throwaway data, with a few jobs to watch.", footer = """

        It needs no network and no settings, and leaves nothing behind.

        Example:
          sluice demo --port 8081""")
public final class DemoCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--port", paramLabel = "N", description = "Default: 8080; 0 takes any free port.")
    String port = "8080";

    DemoCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        try (var _ = new StopSignal();
                var demo = new Demo()) {
            return Service.run(demo.settings(port), (engine, url) -> {
                Demo.createJobs(engine.engine().jobs());
                terminal.out().println(tour(url));
            });
        }
    }

    private static String tour(URI url) {
        return """

                Open %1$s to watch four jobs.

                  Limits      'partner' never gets more than 8 requests, and its logs job never more than 2.
                  Fair turns  The invoices came last, and end long before the photos.
                  Retries     'partner' answers 500 now and then, which costs no file. It also refuses three
                              invoices once, so that job fails: retry it.
                  Capacity    'crowded' is set to 16 but takes only 4, and Sluice finds that out.
                  The lab     %1$s/api/v1/lab/github?users=red,green,plain,blue

                In another terminal: sluice jobs --server %1$s
                Ctrl-C ends the demo.
                """.formatted(url);
    }
}
