package dev.sluice.store.sqlite;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jboss.logging.Logger;
import org.sqlite.SQLiteJDBCLoader;

/**
 * Loads SQLite's native library so that a kill leaves no copy of it. The driver unpacks it into the temporary folder,
 * and deletes it only at an orderly exit; but a library that is loaded needs its file no longer.
 */
public final class SqliteLibrary {
    private static final Logger LOG = Logger.getLogger(SqliteLibrary.class);
    private static final String FOLDER_PROPERTY = "org.sqlite.tmpdir";

    // Guarded by the class.
    private static boolean tried;

    private SqliteLibrary() {}

    /** Call it before the first connection. If it fails, the driver tries again then, and says what is wrong. */
    public static synchronized void load() {
        if (tried) {
            return;
        }
        tried = true;
        String chosen = System.getProperty(FOLDER_PROPERTY);
        try {
            Path parent = Path.of(chosen != null ? chosen : System.getProperty("java.io.tmpdir"));
            loadThrough(Files.createTempDirectory(parent, "sluice-sqlite").toFile());
        } catch (Exception e) {
            LOG.debug("SQLite's library could not be loaded from a folder of its own", e);
        } finally {
            if (chosen == null) {
                System.clearProperty(FOLDER_PROPERTY);
            } else {
                System.setProperty(FOLDER_PROPERTY, chosen);
            }
        }
    }

    /** In a folder of its own, the copy cannot be mistaken for one that another process is about to load. */
    private static void loadThrough(File folder) throws Exception {
        folder.deleteOnExit();
        System.setProperty(FOLDER_PROPERTY, folder.getPath());
        try {
            SQLiteJDBCLoader.initialize();
        } finally {
            for (File unpacked : Objects.requireNonNullElse(folder.listFiles(), new File[0])) {
                var _ = unpacked.delete();
            }
            var _ = folder.delete();
        }
    }
}
