package dev.sluice.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of the commands that talk to a service. */
final class ServiceOptions {
    @Option(
            names = "--server",
            paramLabel = "URL",
            description = "Default: SLUICE_SERVER, or http://127.0.0.1:8080. The token is read from SLUICE_TOKEN.")
    @Nullable
    String server;

    @Option(names = "--json", description = "Prints JSON, as the service gives it.")
    boolean json;

    ServiceClient client(Shell shell) {
        return new ServiceClient(
                server != null ? server : shell.variable("SLUICE_SERVER").orElse("http://127.0.0.1:8080"), shell);
    }
}
