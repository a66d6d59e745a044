package dev.sluice.cli.run;

import dev.sluice.app.settings.Settings;
import dev.sluice.cli.terminal.CommandException;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.engine.scan.Finder;
import dev.sluice.engine.scan.NamedFiles;
import dev.sluice.engine.scan.Sources;
import dev.sluice.remote.file.FileRemote;
import dev.sluice.remote.file.FileSettings;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.UrlRemote;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The local file or folder that this process reads, as the {@code file} remote and the finder that an engine needs. */
public final class LocalSource implements AutoCloseable {
    private final Path path;
    private final FileSettings remote;
    private final Location location;
    private final String givenName;
    private final @Nullable FileList list;

    private LocalSource(Path given, UploadOptions options, Terminal terminal) throws IOException {
        path = given.toRealPath();
        boolean folder = Files.isDirectory(path);
        if (!folder && !Files.isRegularFile(path)) {
            throw CommandException.usage(options.source + " is neither a file nor a folder");
        }
        if (!folder && options.filesFrom != null) {
            throw CommandException.usage("--files-from lists files below SRC, so SRC must be a folder");
        }
        // No configured remote has a dot in its name. A job keeps this one, so only the same list takes it up.
        Path listed = options.filesFrom == null
                ? null
                : options.filesFrom.toAbsolutePath().normalize();
        String name = listed == null ? "this.machine" : "list." + StateFolder.digest(listed.toString());
        remote = new FileSettings(
                name, folder ? path : Objects.requireNonNull(path.getParent()), false, RemoteLimits.DEFAULT);
        location = new Location(name, folder ? "" : String.valueOf(path.getFileName()));
        givenName = String.valueOf(given.getFileName());
        list = options.filesFrom == null ? null : FileList.copyOf(options.filesFrom, terminal.in(), given);
    }

    /** Reads SRC, which is a path or a location on a {@code file} remote. */
    public static LocalSource of(UploadOptions options, Supplier<Settings> settings, Terminal terminal) {
        try {
            if (!UploadOptions.isLocation(options.source)) {
                return new LocalSource(Path.of(options.source), options, terminal);
            }
            if (!UrlRemote.isUrl(options.source)) {
                Location from = Location.parse(options.source);
                if (Destination.named(from, settings.get()) instanceof FileSettings folder) {
                    return new LocalSource(folder.root().resolve(from.path()), options, terminal);
                }
            }
            throw CommandException.usage("SRC must be on this machine: Sluice uploads, and does not download");
        } catch (IOException e) {
            throw CommandException.about(options.source, e);
        }
    }

    Path path() {
        return path;
    }

    FileSettings remote() {
        return remote;
    }

    public Location location() {
        return location;
    }

    /** Finds the files to send, and none of those in the folder where uploads keep their state. */
    Finder finder(Path states) {
        Finder finder = list == null ? Finder.ALL : new NamedFiles(list::names);
        return (tree, found) ->
                finder.find(tree.without(FileSettings.realAddressOf(states)), file -> found.accept(asNamed(file)));
    }

    /** Reads from here, and leaves these real addresses out. */
    Sources sources(Set<String> ownFolders) {
        return new Sources(Map.of(remote.name(), new FileRemote(remote)), ownFolders);
    }

    @Override
    public void close() {
        if (list != null) {
            list.close();
        }
    }

    /** A single file that was given through a link goes by the link's name, as it does with cp. */
    private NewFile asNamed(NewFile file) {
        return file instanceof NewFile.Listed single
                ? new NewFile.Listed(givenName, single.size(), single.modified(), single.source())
                : file;
    }
}
