package dev.sluice.upload.scan;

import dev.sluice.upload.queue.NewFile;
import java.io.IOException;
import java.util.function.Consumer;

/** Says which files of a tree belong to a job. */
public interface Finder {
    /**
     * Reports each file once, as it is found.
     *
     * @throws IOException if the search as a whole cannot go on; trouble with one file is reported as that file
     */
    void find(Tree tree, Consumer<NewFile> found) throws IOException;
}
