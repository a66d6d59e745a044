package dev.sluice.remote.file;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Entry;
import dev.sluice.remote.capability.LocalFile;
import dev.sluice.remote.capability.Source;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.limit.Permit;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** A folder on this machine. No link below its root is followed, and reading takes no slot. */
public final class FileRemote extends Remote
        implements Capability.Write, Capability.Stat, Capability.Read, Capability.Browse {
    private final FileSettings settings;
    private final Path root;

    /** Touches nothing until it is used. A writable root is made when the first file arrives. */
    public FileRemote(FileSettings settings) {
        super(settings);
        this.settings = settings;
        root = settings.root().normalize();
    }

    @Override
    public <C extends Capability> Optional<C> as(Class<C> capability) {
        return super.as(capability).filter(_ -> settings.writable() || capability != Capability.Write.class);
    }

    @Override
    public Result<String> put(Upload upload, Lane lane) throws InterruptedException {
        try (Permit permit = throttle.admit(lane)) {
            upload.progress().accept(0);
            try {
                return permit.report(new Result.Ok<>(
                        new AtomicWriter(root, throttle.chunkSize()).write(upload, resolve(upload.path()), permit)));
            } catch (IOException e) {
                return permit.report(new Result.Failed<>(classify(e)));
            }
        } catch (FailureException e) {
            return e.result();
        }
    }

    @Override
    public Result<Boolean> exists(String path, Lane lane) throws InterruptedException {
        try (Permit permit = throttle.admit(lane)) {
            Path file = resolve(path);
            boolean reachable = true;
            for (Path folder = parentOf(file); !folder.equals(root); folder = parentOf(folder)) {
                reachable &= Files.isDirectory(folder, NOFOLLOW_LINKS);
            }
            return permit.report(new Result.Ok<>(reachable && Files.isRegularFile(file, NOFOLLOW_LINKS)));
        } catch (FailureException e) {
            return e.result();
        }
    }

    @Override
    public Result<String> check(Lane lane) throws InterruptedException {
        try (var _ = throttle.admit(lane)) {
            if (settings.writable()) {
                return canWriteRoot()
                        ? new Result.Ok<>(Files.exists(root) ? "a writable folder" : "a folder that will be made")
                        : new Result.Failed<>(unwritable());
            }
            return Files.isDirectory(root) && Files.isReadable(root)
                    ? new Result.Ok<>("a readable folder")
                    : new Result.Failed<>(new Failure.Refused("there is no readable folder at " + root));
        }
    }

    @Override
    public Optional<Source> open(String path) throws FailureException {
        return LocalFile.find(below(path));
    }

    @Override
    public Optional<Object> identify(String path) throws FailureException {
        try {
            return Optional.of(identityOf(realPath(path)));
        } catch (NoSuchFileException _) {
            return Optional.empty();
        } catch (IOException e) {
            throw new FailureException(LocalFile.unreadable(e));
        }
    }

    @Override
    public Presence presence(String path) {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(root.resolve(path))) {
            return entries.iterator().hasNext() ? Presence.PRESENT : Presence.EMPTY;
        } catch (NotDirectoryException | AccessDeniedException _) {
            return Presence.PRESENT;
        } catch (IOException | DirectoryIteratorException _) {
            return Presence.GONE;
        }
    }

    @Override
    public void list(String path, Entry.Selection selection, Consumer<Entry> found) throws FailureException {
        try {
            Path start = realPath(path);
            Files.walkFileTree(start, new FolderVisitor(start, selection, found));
        } catch (IOException e) {
            throw new FailureException(LocalFile.unreadable(e));
        }
    }

    @Override
    public Entry entry(String path, String key) {
        try {
            Path file = below(path.isEmpty() ? key : path + "/" + key);
            return FolderVisitor.entry(key, Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS));
        } catch (IOException e) {
            return new Entry.Failed(key, LocalFile.unreadable(e).reason());
        } catch (FailureException e) {
            return new Entry.Failed(key, e.failure().reason());
        }
    }

    /** The path of a file to read, none of whose folders is a link. The file itself has not been looked at. */
    private Path below(String path) throws FailureException {
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            if (Files.isSymbolicLink(root.resolve(path.substring(0, slash)))) {
                throw new FailureException(LocalFile.unreadable(
                        new FileSystemException(null, null, "its path leads through a symbolic link")));
            }
        }
        return root.resolve(path);
    }

    private Path realPath(String path) throws FailureException, IOException {
        Path found = below(path);
        if (!path.isEmpty() && Files.isSymbolicLink(found)) {
            throw new FileSystemException(null, null, "it is a symbolic link");
        }
        return found.toRealPath();
    }

    private Path resolve(String path) throws FailureException {
        try {
            Path file = root.resolve(path).normalize();
            if (file.startsWith(root) && !file.equals(root)) {
                return file;
            }
        } catch (InvalidPathException e) {
            throw new FailureException(new Failure.Permanent("this system cannot store the name: " + e.getReason()));
        }
        throw new FailureException(new Failure.Permanent("the path is not below the remote's folder"));
    }

    /** The JDK gives most errors of the system as text alone. */
    private Failure classify(IOException e) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        String cause = switch (e) {
            case AccessDeniedException _ -> "Permission denied";
            case NoSuchFileException _ -> "something else removed the file or its folder";
            case FileAlreadyExistsException _ -> "something else is writing the file";
            case FileSystemException other -> String.valueOf(other.getReason());
            default -> String.valueOf(e.getMessage());
        };
        String reason = "cannot write: " + cause;
        if (cause.contains("No space left") || cause.contains("quota exceeded")) {
            return new Failure.Down(reason);
        }
        if (!canWriteRoot() && (!Files.isDirectory(root) || cause.contains("Read-only") || cause.contains("denied"))) {
            return unwritable();
        }
        return cause.matches(".*(denied|too long|Is a directory|not empty|Invalid argument|too large).*")
                ? new Failure.Permanent(reason)
                : new Failure.Retryable(
                        reason,
                        cause.matches(".*(Input/output|Stale|not connected|Host is down|timed out).*")
                                ? Failure.Symptom.UNANSWERED
                                : Failure.Symptom.NONE);
    }

    private boolean canWriteRoot() {
        Path existing = root;
        while (!Files.exists(existing, NOFOLLOW_LINKS)) {
            existing = parentOf(existing);
        }
        return Files.isDirectory(existing) && Files.isWritable(existing);
    }

    private Failure unwritable() {
        return new Failure.Refused("cannot write to the folder " + root);
    }

    static Object identityOf(Path file) throws IOException {
        var attributes = Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
        return Objects.requireNonNullElse(attributes.fileKey(), file);
    }

    static Path parentOf(Path path) {
        return Objects.requireNonNull(path.getParent());
    }
}
