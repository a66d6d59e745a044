package dev.sluice.remote.file;

import dev.sluice.remote.capability.Entry;
import dev.sluice.remote.capability.LocalFile;
import dev.sluice.remote.capability.Source;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reports everything below a folder. It keeps one descriptor open for each level of depth, and nothing for each file. */
final class FolderVisitor extends SimpleFileVisitor<Path> {
    private final Path root;
    private final Entry.Selection selection;
    private final Consumer<Entry> found;

    FolderVisitor(Path root, Entry.Selection selection, Consumer<Entry> found) {
        this.root = root;
        this.selection = selection;
        this.found = found;
    }

    static Entry entry(String key, BasicFileAttributes attributes) {
        if (attributes.isRegularFile() || key.isEmpty()) {
            long modified = Source.nanos(attributes.lastModifiedTime().toInstant());
            return new Entry.File(key, attributes.size(), modified);
        }
        return new Entry.Skipped(
                key, attributes.isSymbolicLink() ? "A symbolic link, which is not followed" : "Not a regular file");
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
        return folder.equals(root) || selection.enters(keyOf(folder))
                ? FileVisitResult.CONTINUE
                : FileVisitResult.SKIP_SUBTREE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
        String key = keyOf(file);
        if (key.isEmpty() || selection.takes(key)) {
            if (isText(file)) {
                found.accept(entry(key, attributes));
            } else {
                found.accept(
                        attributes.isRegularFile()
                                ? new Entry.Failed(escaped(file), "Its name is not valid UTF-8")
                                : entry(escaped(file), attributes));
            }
        }
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path path, IOException failure) throws IOException {
        if (path.equals(root)) {
            throw failure;
        }
        // What vanished between being listed and being looked at was never found.
        if (!(failure instanceof NoSuchFileException) && selection.enters(keyOf(path))) {
            found.accept(new Entry.Failed(
                    isText(path) ? keyOf(path) : escaped(path),
                    LocalFile.unreadable(failure).reason()));
        }
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException failure) throws IOException {
        return failure == null ? FileVisitResult.CONTINUE : visitFileFailed(folder, failure);
    }

    private String keyOf(Path path) {
        return root.relativize(path).toString();
    }

    /** A key that can be stored and shown, for a name that cannot. */
    private String escaped(Path path) {
        return root.toUri().relativize(path.toUri()).getRawPath();
    }

    /** A path keeps its bytes, so one that had to be mended to make a string differs from the path of that string. */
    private static boolean isText(Path file) {
        String text = file.toString();
        return text.indexOf('\uFFFD') < 0 || Path.of(text).equals(file);
    }
}
