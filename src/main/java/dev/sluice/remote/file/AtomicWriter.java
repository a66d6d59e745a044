package dev.sluice.remote.file;

import static dev.sluice.remote.file.FileRemote.identityOf;
import static dev.sluice.remote.file.FileRemote.parentOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.sluice.remote.Digests;
import dev.sluice.remote.Disk;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.FolderSync;
import dev.sluice.remote.capability.Content;
import dev.sluice.remote.capability.FileStamp;
import dev.sluice.remote.capability.LocalFile;
import dev.sluice.remote.capability.Receipt;
import dev.sluice.remote.capability.Source;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.limit.Permit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * Writes each file under a temporary name, syncs it, renames it and syncs its folder, so that a final name never holds
 * less than a whole file. The temporary name follows from the final one: the next try removes what a crash left.
 */
record AtomicWriter(Path root, int chunkSize, SharedSync smallFiles) {
    /** The digits that tell one temporary name from another. */
    static final int ID_LENGTH = 24;

    private static final long SMALL_FILE = 1 << 20;
    private static final String PREFIX = ".sluice-";
    private static final Pattern TEMPORARY = Pattern.compile("\\.sluice-[0-9a-f]{24}\\.part");

    /** Whether this is the name of a file that is not whole yet. No listing has it. */
    static boolean isTemporary(String name) {
        return name.startsWith(PREFIX) && TEMPORARY.matcher(name).matches();
    }

    static Path temporary(Path file, String id) {
        return file.resolveSibling(PREFIX + id + ".part");
    }

    /** The temporary name of a file that is not resumed. */
    static Path temporary(Path file) {
        return temporary(
                file,
                Digests.sha256Hex(String.valueOf(file.getFileName()).getBytes(UTF_8))
                        .substring(0, ID_LENGTH));
    }

    Receipt write(Upload upload, Content content, Path file, Permit permit)
            throws IOException, FailureException, InterruptedException {
        makeFolder(parentOf(file));
        Path temporary = temporary(file);
        try (SharedSync.Writer shared = smallFiles.join(parentOf(file));
                FileChannel out = create(temporary)) {
            Object written = identityOf(temporary);
            String sha256 = copy(upload, content, out, permit);
            keepTime(upload.source(), temporary);
            if (content.size() <= SMALL_FILE) {
                shared.sync(() -> out.force(true), temporary);
            } else {
                out.force(true);
            }
            return new Receipt(sha256, publish(temporary, written, file, permit));
        } catch (NoSuchFileException takenOver) {
            throw takenOver;
        } catch (IOException | FailureException | InterruptedException | RuntimeException e) {
            Files.deleteIfExists(temporary);
            throw e;
        }
    }

    /** Opens a new temporary file, in place of any that a crash left. */
    static FileChannel create(Path temporary) throws IOException {
        var options = Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE);
        try {
            return FileChannel.open(temporary, options);
        } catch (FileAlreadyExistsException _) {
            Files.deleteIfExists(temporary);
            return FileChannel.open(temporary, options);
        }
    }

    /**
     * Gives a whole and synced temporary file its final name, durably, and returns its version.
     *
     * @param written the identity that the temporary file had when it was opened
     */
    static String publish(Path temporary, Object written, Path file, Permit permit)
            throws IOException, FailureException, InterruptedException {
        permit.clear(0);
        // Another process that sends to the same path takes the temporary name over, and its file is not whole yet.
        if (!written.equals(identityOf(temporary))) {
            throw new NoSuchFileException(temporary.toString());
        }
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        String version = versionOf(file);
        syncDespiteInterrupts(parentOf(file));
        return version;
    }

    /** The file has its name by now, so a cancel is too late, and must not keep it from being recorded as done. */
    private static void syncDespiteInterrupts(Path folder) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try {
                    FolderSync.sync(folder);
                    return;
                } catch (ClosedByInterruptException _) {
                    // The next round takes the interrupt aside.
                }
            }
        } catch (IOException e) {
            throw new IOException("it may have arrived, but its folder cannot be synced: " + LocalFile.causeOf(e), e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Whoever collects files the moment that they appear may have taken this one already. */
    private static String versionOf(Path file) {
        try {
            return FileStamp.of(file).version();
        } catch (IOException _) {
            return "";
        }
    }

    private String copy(Upload upload, Content content, FileChannel out, Permit permit)
            throws IOException, FailureException, InterruptedException {
        var digest = Digests.sha256();
        content.stream(chunkSize, (chunk, length, _) -> {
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
    void makeFolder(Path folder) throws IOException, FailureException {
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
                throw new FailureException(new Failure.Permanent("a folder on its path is " + found));
            }
        }
        Disk.sync(parentOf(folder));
    }

    static void keepTime(Source source, Path file) {
        try {
            FileTime time = FileTime.from(source.modifiedAt());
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
}
