package dev.sluice.cli.side;

import dev.sluice.app.settings.RemoteTypes;
import dev.sluice.app.settings.RemotesReader;
import dev.sluice.app.settings.Settings;
import dev.sluice.cli.terminal.CommandException;
import dev.sluice.engine.job.Location;
import dev.sluice.remote.file.FileSettings;
import dev.sluice.remote.settings.Permission;
import dev.sluice.remote.settings.Proxies;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.RemoteSettings;
import dev.sluice.remote.settings.UrlRemote;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * An argument of a command that works in its own process: a remote, and a path on it.
 *
 * @param warnings what to tell the user about a URL; those about a named remote come with the settings
 */
public record RemotePath(RemoteSettings remote, String path, List<String> warnings) {
    private static final Pattern LOCATION = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]*:.*", Pattern.DOTALL);

    /** As scp and rsync name a server. */
    private static final Pattern OF_SCP =
            Pattern.compile("([\\w.-]+@[\\w.-]+:|[\\w-]+(?:\\.[\\w-]+)+:(?=[/~]|$)).*", Pattern.DOTALL);

    /**
     * What a command gives beside its arguments.
     *
     * @param proxy for a URL; empty to leave that to the variables
     * @param authorities for a URL; empty for the usual ones
     * @param maxBytesPerSecond zero for no limit
     */
    public record Context(
            Supplier<Settings> settings,
            Map<String, String> env,
            Optional<String> proxy,
            Optional<Path> authorities,
            @Nullable Integer maxParallel,
            long maxBytesPerSecond) {
        /** For a path or a URL, which allows everything. */
        public RemoteLimits ownLimits() {
            int limit = Objects.requireNonNullElse(maxParallel, RemoteLimits.DEFAULT.maxParallel());
            return lower(RemoteLimits.DEFAULT.withMaxParallel(limit)).allowing(EnumSet.allOf(Permission.class));
        }

        /** The flags can lower a limit, and never raise it. */
        public RemoteLimits lower(RemoteLimits limits) {
            long rate = LongStream.of(limits.maxBytesPerSecond(), maxBytesPerSecond)
                    .filter(bytes -> bytes > 0)
                    .min()
                    .orElse(0);
            return limits.withMaxBytesPerSecond(rate)
                    .withMaxParallel(
                            Math.min(limits.maxParallel(), Objects.requireNonNullElse(maxParallel, Integer.MAX_VALUE)));
        }
    }

    /** Whether an argument is written as {@code remote:path} or as a URL. A local name with a colon needs {@code ./} before it. */
    public static boolean isLocation(String argument) {
        return LOCATION.matcher(argument).matches();
    }

    /** Reads DEST, which is a URL, a location or a folder's path. */
    public static RemotePath destination(
            String argument, List<String> headers, Optional<String> tenant, Context context) {
        if (UrlRemote.isUrl(argument)) {
            return ofUrl(UrlRemote.NAME, argument, headers, tenant, context);
        }
        if (!headers.isEmpty()) {
            throw CommandException.usage(
                    "--header is for a DEST that is a URL; a named remote has 'headers' in its settings");
        }
        if (tenant.isPresent()) {
            throw CommandException.usage(
                    "--tenant is for a DEST that is a URL; a named remote has 'tenant' in its settings");
        }
        if (isLocation(argument)) {
            return named(argument, context);
        }
        Path folder = localPath(argument).toAbsolutePath();
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw CommandException.usage(argument + " is a file, and DEST is the folder that files go into");
        }
        return new RemotePath(new FileSettings(UrlRemote.NAME, folder, true, context.ownLimits()), "", List.of());
    }

    /** Refuses what is meant for a server, which as DEST would quietly become a folder of that name. */
    static Path localPath(String argument) {
        Path path = Path.of(argument);
        if (OF_SCP.matcher(argument).matches() && !Files.exists(path)) {
            throw CommandException.usage(
                    "Write a server as sftp://user@host/path, or ./ before the local name " + argument);
        }
        return path;
    }

    static RemotePath ofUrl(String name, String url, List<String> headers, Optional<String> tenant, Context context) {
        var env = new HashMap<>(context.env());
        context.proxy().ifPresent(proxy -> env.put(Proxies.VARIABLE, proxy));
        context.authorities().ifPresent(file -> env.put(UrlRemote.CA_CERTIFICATE, file.toString()));
        UrlRemote found =
                new RemotesReader(RemoteTypes.BUILT_IN).fromUrl(name, url, headers, tenant, context.ownLimits(), env);
        return new RemotePath(found.settings(), found.path(), found.warnings());
    }

    /** Whoever can read the settings has the remote's credentials, and so may always read. */
    static RemotePath named(String argument, Context context) {
        Location location = Location.parse(argument);
        List<RemoteSettings> remotes = context.settings().get().remotes();
        RemoteSettings remote = remotes.stream()
                .filter(it -> it.name().equals(location.remote()))
                .findFirst()
                .orElseThrow(() -> CommandException.usage(
                        "There is no remote '%s'. The remotes are: %s. Write ./ before a local name"
                                .formatted(
                                        location.remote(),
                                        remotes.stream()
                                                .map(RemoteSettings::name)
                                                .collect(Collectors.joining(", ")))));
        Set<Permission> allowed = EnumSet.of(Permission.READ);
        allowed.addAll(remote.allowed());
        return new RemotePath(
                remote.withLimits(context.lower(remote.limits()).allowing(allowed)), location.path(), List.of());
    }

    public Location location() {
        return new Location(remote.name(), path);
    }

    /** Names the place itself, without secrets. */
    public String address() {
        return remote.address() + path;
    }
}
