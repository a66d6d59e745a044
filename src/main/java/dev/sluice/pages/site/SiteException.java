package dev.sluice.pages.site;

import java.nio.file.Path;

/** A file in the pages folder cannot be used. The message is one line that names the file and the cause. */
public final class SiteException extends RuntimeException {
    public SiteException(Path file, String problem) {
        super(file + ": " + problem);
    }

    public SiteException(Path file, int line, String problem) {
        super(file + ", line " + line + ": " + problem);
    }
}
