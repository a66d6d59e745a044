package dev.sluice.cli;

import dev.sluice.app.Settings;
import dev.sluice.app.UrlRemote;
import dev.sluice.remote.FileSettings;
import dev.sluice.remote.HttpSettings;
import dev.sluice.remote.RemoteLimits;
import dev.sluice.remote.RemoteSettings;
import dev.sluice.remote.S3Settings;
import dev.sluice.remote.WebDavSettings;
import dev.sluice.upload.job.Location;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Where this process sends files: a remote, and a path on it.
 *
 * @param warnings what to tell the user about a URL; those about a named remote come with the settings
 */
record Destination(RemoteSettings remote, String path, List<String> warnings) {
    Destination(RemoteSettings remote, String path) {
        this(remote, path, List.of());
    }

    /** Reads DEST, which is a URL, a location or a folder's path. */
    static Destination of(UploadOptions options, Supplier<Settings> settings, Map<String, String> env) {
        RemoteLimits limits = options.slowed(RemoteLimits.DEFAULT.withMaxParallel(
                Objects.requireNonNullElse(options.maxParallel, RemoteLimits.DEFAULT.maxParallel())));
        if (UrlRemote.isUrl(options.destination)) {
            var url = UrlRemote.parse(
                    options.destination, options.headers, Optional.ofNullable(options.tenant), limits, env);
            return new Destination(url.settings(), url.path(), url.warnings());
        }
        if (!options.headers.isEmpty()) {
            throw Complaint.usage("--header is for a DEST that is a URL; a named remote has 'headers' in its settings");
        }
        if (options.tenant != null) {
            throw Complaint.usage("--tenant is for a DEST that is a URL; a named remote has 'tenant' in its settings");
        }
        if (UploadOptions.isLocation(options.destination)) {
            Location location = Location.parse(options.destination);
            RemoteSettings remote = named(location, settings.get());
            return new Destination(withLimits(remote, options.slowed(remote.limits())), location.path());
        }
        Path folder = Path.of(options.destination).toAbsolutePath();
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw Complaint.usage(options.destination + " is a file, and DEST is the folder that files go into");
        }
        return new Destination(new FileSettings(UrlRemote.NAME, folder, true, limits), "");
    }

    /** The remote that a location names. */
    static RemoteSettings named(Location location, Settings settings) {
        return settings.remotes().stream()
                .filter(remote -> remote.name().equals(location.remote()))
                .findFirst()
                .orElseThrow(() ->
                        Complaint.usage("There is no remote '%s'. The remotes are: %s. Write ./ before a local name"
                                .formatted(
                                        location.remote(),
                                        settings.remotes().stream()
                                                .map(RemoteSettings::name)
                                                .collect(Collectors.joining(", ")))));
    }

    Location location() {
        return new Location(remote.name(), path);
    }

    /** Names the place itself, without secrets. */
    String address() {
        return remote.address() + path;
    }

    private static RemoteSettings withLimits(RemoteSettings remote, RemoteLimits limits) {
        return switch (remote) {
            case FileSettings it -> new FileSettings(it.name(), it.root(), it.writable(), limits);
            case HttpSettings it ->
                new HttpSettings(it.name(), it.endpoint(), it.method(), it.formField(), it.webhookSecret(), limits);
            case WebDavSettings it -> new WebDavSettings(it.name(), it.endpoint(), it.chunkSize(), limits);
            case S3Settings it -> new S3Settings(it.name(), it.endpoint(), it.region(), it.keys(), it.parts(), limits);
        };
    }
}
