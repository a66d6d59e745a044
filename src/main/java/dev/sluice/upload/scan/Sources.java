package dev.sluice.upload.scan;

import dev.sluice.remote.FileSettings;
import dev.sluice.remote.RemoteSettings;
import dev.sluice.remote.Source;
import dev.sluice.upload.job.Code;
import dev.sluice.upload.job.Location;
import dev.sluice.upload.job.Rejection;
import dev.sluice.upload.queue.NewFile;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns locations on {@code file} remotes into paths, and lets none of them out of its remote's root. */
public final class Sources {
    private final Map<String, Path> roots = new HashMap<>();
    private final Path dataDir;

    /** Whether a folder has anything in it. A mount that has dropped is empty or gone. */
    public enum Presence {
        PRESENT,
        EMPTY,
        GONE
    }

    /** Reads from those of these remotes that are folders. */
    public Sources(List<RemoteSettings> remotes, Path dataDir) {
        this.dataDir = dataDir;
        for (RemoteSettings remote : remotes) {
            if (remote instanceof FileSettings folder) {
                roots.put(folder.name(), folder.root());
            }
        }
    }

    /** The path of a file, none of whose folders is a link. The file itself has not been looked at. */
    public Path file(String remote, String path) throws IOException {
        Path root = roots.get(remote);
        if (root == null) {
            throw new FileSystemException(null, null, "'" + remote + "' is not a file remote");
        }
        return below(root, path);
    }

    /** Looks at a file that a caller named, and rejects it unless it can be sent. */
    public NewFile.Listed listed(String key, Location source) {
        try {
            Source file = Source.of(file(source.remote(), source.path()));
            return new NewFile.Listed(key, file.size(), file.modified(), source);
        } catch (IOException e) {
            throw unusable(source, e);
        }
    }

    /** Where to scan for a job, or a rejection if that cannot be done. */
    public Tree tree(Location from, Location to, Filter filter) {
        try {
            Path path = file(from.remote(), from.path());
            if (!from.path().isEmpty() && Files.isSymbolicLink(path)) {
                throw new FileSystemException(null, null, "it is a symbolic link");
            }
            Path root = path.toRealPath();
            var ownFolders = new HashSet<>(Set.of(realPathToBe(dataDir)));
            Path destination = roots.get(to.remote());
            if (destination != null) {
                ownFolders.add(realPathToBe(destination.resolve(to.path())));
            }
            if (ownFolders.contains(root)) {
                throw new Rejection(
                        Code.INVALID_LOCATION, "The source is the job's own destination, or Sluice's data folder");
            }
            return new Tree(from, root, filter, ownFolders);
        } catch (IOException e) {
            throw unusable(from, e);
        }
    }

    /** What there is at a location. A file counts as present, and so does a remote that is no folder. */
    public Presence presence(Location location) {
        Path root = roots.get(location.remote());
        if (root == null) {
            return Presence.PRESENT;
        }
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(root.resolve(location.path()))) {
            return entries.iterator().hasNext() ? Presence.PRESENT : Presence.EMPTY;
        } catch (NotDirectoryException | AccessDeniedException _) {
            return Presence.PRESENT;
        } catch (IOException | DirectoryIteratorException _) {
            return Presence.GONE;
        }
    }

    /** Says why a source cannot be read, without this machine's paths. */
    public static String explain(IOException failure) {
        String why = switch (failure) {
            case NoSuchFileException _ -> "it does not exist";
            case AccessDeniedException _ -> "permission denied";
            case FileSystemException other -> other.getReason();
            default -> failure.getMessage();
        };
        return "The source cannot be read: " + (why == null ? failure.getClass().getSimpleName() : why);
    }

    static Path below(Path root, String path) throws IOException {
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            if (Files.isSymbolicLink(root.resolve(path.substring(0, slash)))) {
                throw new FileSystemException(null, null, "its path leads through a symbolic link");
            }
        }
        return root.resolve(path);
    }

    private static Rejection unusable(Location source, IOException failure) {
        Code code = failure instanceof NoSuchFileException ? Code.SOURCE_NOT_FOUND : Code.INVALID_LOCATION;
        return new Rejection(code, "%s (%s)".formatted(explain(failure), source));
    }

    /** The real path that a folder has, or will have once it is made. */
    private static Path realPathToBe(Path path) throws IOException {
        Path parent = path.getParent();
        return parent == null || Files.exists(path)
                ? path.toRealPath()
                : realPathToBe(parent).resolve(path.getFileName());
    }
}
