package dev.sluice.engine.scan;

import dev.sluice.engine.job.Keys;
import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.capability.Entry;
import dev.sluice.remote.capability.LocalFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds only the files that a list names. A name that leads to no file fails, and the rest go. */
public record NamedFiles(Names names) implements Finder {
    /** The list, which is read again for each scan. */
    public interface Names {
        /** Keys below the scanned folder. The caller closes the stream. */
        Stream<String> open() throws IOException;
    }

    @Override
    public void find(SourceTree tree, Consumer<NewFile> found) throws FailureException {
        try (Stream<String> keys = names.open()) {
            keys.forEach(key -> entry(tree, key).flatMap(tree::toFile).ifPresent(found));
        } catch (IOException e) {
            throw new FailureException(LocalFile.unreadable(e));
        } catch (UncheckedIOException e) {
            throw new FailureException(LocalFile.unreadable(Objects.requireNonNull(e.getCause())));
        }
    }

    private static Optional<Entry> entry(SourceTree tree, String key) {
        return Keys.violation(key)
                .<Entry>map(
                        violation -> new Entry.Failed(Keys.abbreviate(key.replace("\0", "")), "Its key " + violation))
                .or(() -> Optional.of(key)
                        .filter(tree::takes)
                        .map(_ -> tree.remote().entry(tree.from().path(), key)));
    }
}
