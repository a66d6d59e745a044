package dev.sluice.upload.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.remote.Source;
import dev.sluice.upload.job.FileState;
import dev.sluice.upload.job.Keys;
import dev.sluice.upload.job.Location;
import dev.sluice.upload.queue.NewFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Where to look for a job's files.
 *
 * @param from the job's source
 * @param root the real path of that folder or file
 * @param ownFolders the real paths of folders that Sluice writes to, which a scan must not enter
 */
public record Tree(Location from, Path root, Filter filter, Set<Path> ownFolders) {
    /** What tells the root from any other folder or file; empty if it cannot be looked at. */
    public Optional<Object> identity() {
        try {
            Object key = Files.readAttributes(root, BasicFileAttributes.class).fileKey();
            return Optional.of(Objects.requireNonNullElse(key, root));
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** What to make of something that is not a folder. */
    NewFile classify(Path file, BasicFileAttributes attributes) {
        if (attributes.isSymbolicLink()) {
            return unsendable(file, FileState.SKIPPED, "A symbolic link, which is not followed");
        }
        if (!attributes.isRegularFile()) {
            return unsendable(file, FileState.SKIPPED, "Not a regular file");
        }
        String key = root.relativize(file).toString();
        if (!isText(file)) {
            return unsendable(file, FileState.FAILED, "Its name is not valid UTF-8");
        }
        return Keys.flaw(key)
                .map(flaw -> unsendable(file, FileState.FAILED, "Its key " + flaw))
                .orElseGet(() -> new NewFile.Scanned(key, attributes.size(), modified(attributes)));
    }

    /** Lists something under a key that can be stored and shown, even if its own name cannot. */
    NewFile unsendable(Path file, FileState state, String reason) {
        String key = isText(file)
                ? root.relativize(file).toString()
                : root.toUri().relativize(file.toUri()).getRawPath();
        if (key.getBytes(UTF_8).length > Keys.MAX_BYTES) {
            key = Keys.abbreviate(key) + UUID.nameUUIDFromBytes(key.getBytes(UTF_8));
        }
        return new NewFile.Unsendable(key, state, reason);
    }

    static long modified(BasicFileAttributes attributes) {
        return Source.nanos(attributes.lastModifiedTime());
    }

    /** A path keeps its bytes, so one that had to be mended to make a string differs from the path of that string. */
    private static boolean isText(Path file) {
        String text = file.toString();
        return text.indexOf('\uFFFD') < 0 || Path.of(text).equals(file);
    }
}
