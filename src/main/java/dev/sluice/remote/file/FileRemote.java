package dev.sluice.remote.file;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.ParallelSteps;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Content;
import dev.sluice.remote.capability.Entry;
import dev.sluice.remote.capability.FileStamp;
import dev.sluice.remote.capability.LocalFile;
import dev.sluice.remote.capability.Receipt;
import dev.sluice.remote.capability.Requester;
import dev.sluice.remote.capability.Source;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.limit.Permit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Optional;

/** A folder on this machine. No link below its root is followed, and reading takes no slot. */
public final class FileRemote extends Remote
        implements Capability.Write,
                Capability.Stat,
                Capability.Read,
                Capability.Browse,
                Capability.Delete,
                Capability.Multipart,
                Capability.Mount {
    private final FileSettings settings;
    private final Path root;
    private final WriteFailures failures;
    private final SharedSync smallFiles = new SharedSync(SyncFs::open, System::nanoTime);

    /** Touches nothing until it is used. A writable root is made when the first file arrives. */
    public FileRemote(FileSettings settings) {
        super(settings);
        this.settings = settings;
        root = settings.root().normalize();
        failures = new WriteFailures(root);
    }

    @Override
    public <C extends Capability> Optional<C> as(Class<C> capability) {
        return super.as(capability).filter(_ -> settings.writable() || capability != Capability.Write.class);
    }

    @Override
    public Result<Receipt> put(Upload upload, Lane lane) throws InterruptedException {
        var writer = new AtomicWriter(root, throttle.chunkSize(), smallFiles);
        try {
            Path file = resolve(upload.path());
            if (upload.source().atHand().isEmpty()) {
                return new Result.Ok<>(download(upload, writer, file, lane));
            }
            try (Content content = upload.stage()) {
                return new Result.Ok<>(inSlot(lane, permit -> {
                    upload.progress().accept(0);
                    return writer.write(upload, content, file, permit);
                }));
            }
        } catch (FailureException e) {
            return e.result();
        }
    }

    /** Removes the temporary file of a download. */
    @Override
    public Result<Boolean> abort(String path, String uploadId, Lane lane) throws InterruptedException {
        try {
            Path partial = AtomicWriter.temporary(below(path), uploadId);
            return new Result.Ok<>(
                    inSlot(lane, _ -> Files.exists(partial, NOFOLLOW_LINKS) && Files.deleteIfExists(partial)));
        } catch (FailureException e) {
            return e.result();
        }
    }

    @Override
    public Result<Deletion> delete(String path, String version, Lane lane) throws InterruptedException {
        try (Permit permit = throttle.admit(lane)) {
            permit.clear(0);
            Path file = below(path);
            try {
                if (!FileStamp.of(file).version().equals(version)) {
                    return permit.report(new Result.Ok<>(Deletion.CHANGED));
                }
                Files.delete(file);
                return permit.report(new Result.Ok<>(Deletion.DELETED));
            } catch (NoSuchFileException _) {
                return permit.report(new Result.Ok<>(Deletion.ABSENT));
            } catch (IOException e) {
                return permit.report(new Result.Failed<>(WriteFailures.ofDelete(e)));
            }
        } catch (FailureException e) {
            return e.result();
        }
    }

    /** The system refuses to remove a folder that holds anything. */
    @Override
    public void removeEmptyFolders(String path, String top) {
        Path kept = root.resolve(top);
        Path folder = parentOf(root.resolve(path));
        while (!folder.equals(kept)
                && folder.startsWith(kept)
                && Files.isDirectory(folder, NOFOLLOW_LINKS)
                && folder.toFile().delete()) {
            folder = parentOf(folder);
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
                return failures.canWriteRoot()
                        ? new Result.Ok<>(Files.exists(root) ? "a writable folder" : "a folder that will be made")
                        : new Result.Failed<>(failures.unwritable());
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
    public Optional<Source> open(String path, long expectedSize, Lane lane) throws FailureException {
        return open(path);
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
    public boolean survives(String path, ParallelSteps.Step work) throws FailureException, InterruptedException {
        try {
            return SpareName.around(below(path), work);
        } catch (IOException e) {
            throw new FailureException(failures.ofWrite(e));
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
    public boolean list(String path, Entry.Selection selection, Entry.Sink found, Requester requester)
            throws FailureException, InterruptedException {
        try {
            FolderWalker.walk(realPath(path), selection, found);
            return true;
        } catch (NoSuchFileException _) {
            return false;
        } catch (IOException e) {
            throw new FailureException(LocalFile.unreadable(e));
        }
    }

    @Override
    public boolean keepsEmptyFolders() {
        return true;
    }

    @Override
    public boolean listsOwnTimes() {
        return true;
    }

    @Override
    public Optional<Entry> entry(String path, String key, Lane lane) throws FailureException {
        try {
            return Optional.of(FolderWalker.entry(key, FileStamp.of(below(path))));
        } catch (NoSuchFileException _) {
            return Optional.empty();
        } catch (IOException e) {
            throw new FailureException(LocalFile.unreadable(e));
        }
    }

    private Receipt download(Upload upload, AtomicWriter writer, Path file, Lane lane)
            throws FailureException, InterruptedException {
        try (Download download = inSlot(lane, _ -> {
            upload.progress().accept(0);
            writer.makeFolder(parentOf(file));
            return new Download(upload, file);
        })) {
            String sha256 = download.fill(throttle);
            return new Receipt(sha256, inSlot(lane, download::publish));
        } catch (IOException | UncheckedIOException e) {
            // Only a slot can tell the throttle that the disk is full.
            return inSlot(lane, _ -> {
                throw e instanceof IOException checked ? checked : (IOException) Objects.requireNonNull(e.getCause());
            });
        }
    }

    private interface DiskWork<T> {
        T run(Permit permit) throws IOException, FailureException, InterruptedException;
    }

    private <T> T inSlot(Lane lane, DiskWork<T> work) throws FailureException, InterruptedException {
        try (Permit permit = throttle.admit(lane)) {
            try {
                return permit.report(new Result.Ok<>(work.run(permit))).orThrow();
            } catch (IOException e) {
                return permit.report(new Result.Failed<T>(failures.ofWrite(e))).orThrow();
            }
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

    static Object identityOf(Path file) throws IOException {
        var attributes = Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
        return Objects.requireNonNullElse(attributes.fileKey(), file);
    }

    static Path parentOf(Path path) {
        return Objects.requireNonNull(path.getParent());
    }
}
