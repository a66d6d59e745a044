package dev.sluice.engine.scan;

import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.remote.FailureException;
import java.util.function.Consumer;

/** Says which files of a tree belong to a job. */
public interface Finder {
    /** Everything that the tree's filter takes. */
    Finder ALL = (tree, found) -> tree.remote()
            .list(tree.from().path(), tree, entry -> tree.toFile(entry).ifPresent(found));

    /**
     * Reports each file once, as it is found.
     *
     * @throws FailureException if the search as a whole cannot go on; a failure with one file is reported as that file
     */
    void find(SourceTree tree, Consumer<NewFile> found) throws FailureException;
}
