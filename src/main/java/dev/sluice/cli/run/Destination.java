package dev.sluice.cli.run;

import dev.sluice.app.settings.RemoteTypes;
import dev.sluice.app.settings.Settings;
import dev.sluice.cli.terminal.CommandException;
import dev.sluice.engine.job.Location;
import dev.sluice.remote.file.FileSettings;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.RemoteSettings;
import dev.sluice.remote.settings.UrlRemote;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Where this process sends files: a remote, and a path on it.
 *
 * @param warnings what to tell the user about a URL; those about a named remote come with the settings
 */
public record Destination(RemoteSettings remote, String path, List<String> warnings) {

    /** Reads DEST, which is a URL, a location or a folder's path. */
    public static Destination of(UploadOptions options, Supplier<Settings> settings, Map<String, String> env) {
        RemoteLimits limits = options.slowed(RemoteLimits.DEFAULT.withMaxParallel(
                Objects.requireNonNullElse(options.maxParallel, RemoteLimits.DEFAULT.maxParallel())));
        if (UrlRemote.isUrl(options.destination)) {
            var url = RemoteTypes.BUILT_IN.fromUrl(
                    options.destination, options.headers, Optional.ofNullable(options.tenant), limits, env);
            return new Destination(url.settings(), url.path(), url.warnings());
        }
        if (!options.headers.isEmpty()) {
            throw CommandException.usage(
                    "--header is for a DEST that is a URL; a named remote has 'headers' in its settings");
        }
        if (options.tenant != null) {
            throw CommandException.usage(
                    "--tenant is for a DEST that is a URL; a named remote has 'tenant' in its settings");
        }
        if (UploadOptions.isLocation(options.destination)) {
            Location location = Location.parse(options.destination);
            RemoteSettings remote = named(location, settings.get());
            return new Destination(remote.withLimits(options.slowed(remote.limits())), location.path(), List.of());
        }
        Path folder = Path.of(options.destination).toAbsolutePath();
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw CommandException.usage(options.destination + " is a file, and DEST is the folder that files go into");
        }
        return new Destination(new FileSettings(UrlRemote.NAME, folder, true, limits), "", List.of());
    }

    static RemoteSettings named(Location location, Settings settings) {
        List<String> names =
                settings.remotes().stream().map(RemoteSettings::name).toList();
        if (!names.contains(location.remote())) {
            throw CommandException.usage("There is no remote '%s'. The remotes are: %s. Write ./ before a local name"
                    .formatted(location.remote(), String.join(", ", names)));
        }
        return settings.remotes().get(names.indexOf(location.remote()));
    }

    public Location location() {
        return new Location(remote.name(), path);
    }

    /** Names the place itself, without secrets. */
    String address() {
        return remote.address() + path;
    }
}
