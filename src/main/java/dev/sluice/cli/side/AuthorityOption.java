package dev.sluice.cli.side;

import dev.sluice.cli.client.ServiceClient;
import dev.sluice.cli.terminal.CommandException;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.remote.settings.UrlRemote;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag {@code --ca-certificate} of a command that reaches URLs, or else a service. */
public final class AuthorityOption {
    @Option(
            names = "--ca-certificate",
            order = 93,
            paramLabel = "FILE",
            description = "The authorities to trust for a URL or for --server, in PEM form.")
    @Nullable
    Path file;

    /** Refuses a file that is no certificate, and one that none of a command's arguments would use. */
    public void checkFor(String... arguments) {
        if (file == null) {
            return;
        }
        if (Stream.of(arguments).noneMatch(UrlRemote::isUrl)) {
            throw CommandException.usage(
                    "--ca-certificate is for a URL or for --server; a named remote has 'ca-certificate' in its settings");
        }
        ServiceClient.checkAuthority(file);
    }

    public Optional<Path> file() {
        return Optional.ofNullable(file).map(Path::toAbsolutePath);
    }

    public ServiceClient service(String url, Terminal terminal) {
        return new ServiceClient(url, file, terminal);
    }
}
