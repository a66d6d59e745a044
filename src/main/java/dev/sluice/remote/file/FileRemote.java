package dev.sluice.remote.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Digests;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.FileSettings;
import dev.sluice.remote.Permit;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.remote.Source;
import dev.sluice.remote.Throttle;
import dev.sluice.remote.Upload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * Writes each file under a temporary name, syncs it, renames it and syncs its folder, so that a final name never holds
 * less than a whole file. The temporary name follows from the final one: the next try removes what a crash left.
 */
public final class FileRemote implements Remote {
    private final FileSettings settings;
    private final Path root;
    private final Throttle throttle;

    /** Touches nothing until it is used. A writable root is made when the first file arrives. */
    public FileRemote(FileSettings settings) {
        this.settings = settings;
        root = settings.root().normalize();
        throttle = new Throttle(settings.limits());
    }

    @Override
    public FileSettings settings() {
        return settings;
    }

    @Override
    public Throttle throttle() {
        return throttle;
    }

    @Override
    public Result<String> put(Upload upload, Lane lane) throws InterruptedException {
        if (!settings.writable()) {
            return new Result.Failed<>(new Failure.Hopeless("the remote is not writable"));
        }
        try (Permit permit = throttle.admit(lane)) {
            upload.progress().accept(0);
            try {
                return permit.report(new Result.Ok<>(store(upload, resolve(upload.path()), permit)));
            } catch (IOException e) {
                return permit.report(new Result.Failed<>(sort(e)));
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
    public void close() {}

    private String store(Upload upload, Path file, Permit permit)
            throws IOException, FailureException, InterruptedException {
        Path folder = parentOf(file);
        makeFolder(folder);
        String name = Digests.sha256Hex(String.valueOf(file.getFileName()).getBytes(UTF_8));
        Path temporary = folder.resolve(".sluice-" + name.substring(0, 24) + ".part");
        Files.deleteIfExists(temporary);
        String sha256;
        try {
            Object written;
            try (var out = FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                written = identityOf(temporary);
                sha256 = copy(upload, out, permit);
                keepTime(upload.source(), temporary);
                out.force(true);
            }
            permit.clear(0);
            // Another process that sends to the same path takes the temporary name over, and its file is not whole yet.
            if (!written.equals(identityOf(temporary))) {
                throw new NoSuchFileException(temporary.toString());
            }
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (NoSuchFileException takenOver) {
            throw takenOver;
        } catch (IOException | FailureException | InterruptedException | RuntimeException e) {
            Files.deleteIfExists(temporary);
            throw e;
        }
        sync(folder);
        return sha256;
    }

    private String copy(Upload upload, FileChannel out, Permit permit)
            throws IOException, FailureException, InterruptedException {
        var digest = Digests.sha256();
        upload.source().stream(0, upload.source().size(), throttle.chunkSize(), (chunk, length, _) -> {
            permit.clear(length);
            digest.update(chunk, 0, length);
            for (var buffer = ByteBuffer.wrap(chunk, 0, length); buffer.hasRemaining(); ) {
                out.write(buffer);
            }
            upload.progress().accept(length);
            return true;
        });
        return Digests.hex(digest);
    }

    /** Makes what is missing, durably, and follows no link below the root. */
    private void makeFolder(Path folder) throws IOException, FailureException {
        boolean below = folder.getNameCount() > root.getNameCount();
        if (!below && Files.isDirectory(folder)) {
            return;
        }
        makeFolder(parentOf(folder));
        if (Files.isDirectory(folder, NOFOLLOW_LINKS)) {
            return;
        }
        try {
            Files.createDirectory(folder);
        } catch (FileAlreadyExistsException e) {
            if (!below && !Files.isDirectory(folder)) {
                throw e;
            }
            if (below && !Files.isDirectory(folder, NOFOLLOW_LINKS)) {
                String found = Files.isSymbolicLink(folder) ? "a link, which is not followed" : "a file";
                throw new FailureException(new Failure.Hopeless("a folder on its path is " + found));
            }
        }
        sync(parentOf(folder));
    }

    private Path resolve(String path) throws FailureException {
        try {
            Path file = root.resolve(path).normalize();
            if (file.startsWith(root) && !file.equals(root)) {
                return file;
            }
        } catch (InvalidPathException e) {
            throw new FailureException(new Failure.Hopeless("this system cannot store the name: " + e.getReason()));
        }
        throw new FailureException(new Failure.Hopeless("the path is not below the remote's folder"));
    }

    /** The JDK gives most errors of the system as text alone. */
    private Failure sort(IOException e) throws InterruptedException {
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
                ? new Failure.Hopeless(reason)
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

    private static void keepTime(Source source, Path file) {
        try {
            FileTime time = source.modifiedTime();
            if (time.to(TimeUnit.NANOSECONDS) == source.modified()) {
                Files.setLastModifiedTime(file, time);
            } else {
                // The other way goes through nanoseconds, which end in 2262.
                var _ = file.toFile().setLastModified(Math.max(0, time.toMillis()));
            }
        } catch (IOException _) {
            // Some mounts take files but not their times, and it is the content that was promised.
        }
    }

    private static Object identityOf(Path file) throws IOException {
        var attributes = Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
        return Objects.requireNonNullElse(attributes.fileKey(), file);
    }

    private static void sync(Path folder) throws IOException {
        try (var channel = FileChannel.open(folder, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    private static Path parentOf(Path path) {
        return Objects.requireNonNull(path.getParent());
    }
}
