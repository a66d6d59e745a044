package dev.sluice.upload.scan;

import dev.sluice.upload.job.FileState;
import dev.sluice.upload.queue.NewFile;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds everything below a folder. It keeps one descriptor open for each level of depth, and nothing for each file. */
public final class FolderWalk implements Finder {
    @Override
    public void find(Tree tree, Consumer<NewFile> found) throws IOException {
        var root = Files.readAttributes(tree.root(), BasicFileAttributes.class);
        if (root.isDirectory()) {
            Files.walkFileTree(tree.root(), new Visitor(tree, found));
        } else if (tree.filter().takes(Path.of(tree.from().name()))) {
            found.accept(new NewFile.Listed(tree.from().name(), root.size(), Tree.modified(root), tree.from()));
        }
    }

    private static final class Visitor extends SimpleFileVisitor<Path> {
        private final Tree tree;
        private final Consumer<NewFile> found;

        Visitor(Tree tree, Consumer<NewFile> found) {
            this.tree = tree;
            this.found = found;
        }

        @Override
        public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            boolean enter = folder.equals(tree.root())
                    || (!tree.ownFolders().contains(folder)
                            && tree.filter().enters(tree.root().relativize(folder)));
            return enter ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (tree.filter().takes(tree.root().relativize(file))) {
                found.accept(tree.classify(file, attributes));
            }
            return FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFileFailed(Path path, IOException failure) throws IOException {
            if (path.equals(tree.root())) {
                throw failure;
            }
            // What vanished between being listed and being looked at was never found.
            if (!(failure instanceof NoSuchFileException)
                    && tree.filter().enters(tree.root().relativize(path))) {
                found.accept(tree.unsendable(path, FileState.FAILED, Sources.explain(failure)));
            }
            return FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException failure) throws IOException {
            return failure == null ? FileVisitResult.CONTINUE : visitFileFailed(folder, failure);
        }
    }
}
