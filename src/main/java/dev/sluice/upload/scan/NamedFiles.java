package dev.sluice.upload.scan;

import dev.sluice.upload.job.FileState;
import dev.sluice.upload.job.Keys;
import dev.sluice.upload.queue.NewFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds only the files that a list names. A name that leads to no file fails, and the rest go. */
public final class NamedFiles implements Finder {
    private final Names names;

    /** The list, which is read again for each scan. */
    public interface Names {
        /** Keys below the scanned folder. The caller closes the stream. */
        Stream<String> open() throws IOException;
    }

    /** Finds these. */
    public NamedFiles(Names names) {
        this.names = names;
    }

    @Override
    public void find(Tree tree, Consumer<NewFile> found) throws IOException {
        try (Stream<String> keys = names.open()) {
            keys.forEach(key -> look(tree, key).ifPresent(found));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private static Optional<NewFile> look(Tree tree, String key) {
        Optional<String> flaw = Keys.flaw(key);
        if (flaw.isPresent()) {
            return failed(Keys.abbreviate(key.replace("\0", "")), "Its key " + flaw.get());
        }
        if (!tree.filter().takes(Path.of(key))) {
            return Optional.empty();
        }
        try {
            Path file = Sources.below(tree.root(), key);
            var attributes = Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            return Optional.of(tree.classify(file, attributes));
        } catch (IOException e) {
            return failed(key, Sources.explain(e));
        }
    }

    private static Optional<NewFile> failed(String key, String reason) {
        return Optional.of(new NewFile.Unsendable(key, FileState.FAILED, reason));
    }
}
