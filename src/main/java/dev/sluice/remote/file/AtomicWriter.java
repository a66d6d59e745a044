package dev.sluice.remote.file;

import static dev.sluice.remote.file.FileRemote.identityOf;
import static dev.sluice.remote.file.FileRemote.parentOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.sluice.remote.Digests;
import dev.sluice.remote.Disk;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.capability.Source;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.limit.Permit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.TimeUnit;

/**
 * Writes each file under a temporary name, syncs it, renames it and syncs its folder, so that a final name never holds
 * less than a whole file. The temporary name follows from the final one: the next try removes what a crash left.
 */
record AtomicWriter(Path root, int chunkSize) {
    /** Gives the SHA-256 of what it wrote. */
    String write(Upload upload, Path file, Permit permit) throws IOException, FailureException, InterruptedException {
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
        Disk.sync(folder);
        return sha256;
    }

    private String copy(Upload upload, FileChannel out, Permit permit)
            throws IOException, FailureException, InterruptedException {
        var digest = Digests.sha256();
        upload.source().stream(0, upload.source().size(), chunkSize, (chunk, length, _) -> {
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
                throw new FailureException(new Failure.Permanent("a folder on its path is " + found));
            }
        }
        Disk.sync(parentOf(folder));
    }

    private static void keepTime(Source source, Path file) {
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
