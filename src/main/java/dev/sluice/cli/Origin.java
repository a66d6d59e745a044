package dev.sluice.cli;

import dev.sluice.app.Settings;
import dev.sluice.app.UrlRemote;
import dev.sluice.remote.FileSettings;
import dev.sluice.remote.RemoteLimits;
import dev.sluice.upload.job.Location;
import dev.sluice.upload.queue.NewFile;
import dev.sluice.upload.scan.Finder;
import dev.sluice.upload.scan.FolderWalk;
import dev.sluice.upload.scan.NamedFiles;
import dev.sluice.upload.scan.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The local file or folder that this process reads, as the {@code file} remote and the finder that an engine needs. */
final class Origin implements AutoCloseable {
    private final Path path;
    private final FileSettings remote;
    private final Location location;
    private final String givenName;
    private final @Nullable FileList list;

    private Origin(Path given, UploadOptions options, Shell shell) throws IOException {
        path = given.toRealPath();
        boolean folder = Files.isDirectory(path);
        if (!folder && !Files.isRegularFile(path)) {
            throw Complaint.usage(options.source + " is neither a file nor a folder");
        }
        if (!folder && options.filesFrom != null) {
            throw Complaint.usage("--files-from lists files below SRC, so SRC must be a folder");
        }
        // No configured remote has a dot in its name. A job keeps this one, so only the same list takes it up.
        String name = options.filesFrom == null
                ? "this.machine"
                : "list."
                        + StateFolder.digest(
                                options.filesFrom.toAbsolutePath().normalize().toString());
        remote = new FileSettings(
                name, folder ? path : Objects.requireNonNull(path.getParent()), false, RemoteLimits.DEFAULT);
        location = new Location(name, folder ? "" : String.valueOf(path.getFileName()));
        givenName = String.valueOf(given.getFileName());
        list = options.filesFrom == null ? null : FileList.copyOf(options.filesFrom, shell.in(), given);
    }

    /** Reads SRC, which is a path or a location on a {@code file} remote. */
    static Origin of(UploadOptions options, Supplier<Settings> settings, Shell shell) {
        try {
            if (!UploadOptions.isLocation(options.source)) {
                return new Origin(Path.of(options.source), options, shell);
            }
            if (!UrlRemote.isUrl(options.source)) {
                Location from = Location.parse(options.source);
                if (Destination.named(from, settings.get()) instanceof FileSettings folder) {
                    return new Origin(folder.root().resolve(from.path()), options, shell);
                }
            }
            throw Complaint.usage("SRC must be on this machine: Sluice uploads, and does not download");
        } catch (IOException e) {
            throw Complaint.about(options.source, e);
        }
    }

    /** The real path. */
    Path path() {
        return path;
    }

    FileSettings remote() {
        return remote;
    }

    Location location() {
        return location;
    }

    /** Finds the files to send, and none of those in the folder where uploads keep their state. */
    Finder finder(Path states) {
        Finder finder = list == null ? new FolderWalk() : new NamedFiles(list::names);
        return (tree, found) -> {
            var own = new HashSet<>(tree.ownFolders());
            own.add(Files.exists(states) ? states.toRealPath() : states);
            finder.find(new Tree(tree.from(), tree.root(), tree.filter(), own), file -> found.accept(asNamed(file)));
        };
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
