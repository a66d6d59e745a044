package dev.sluice.engine.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.engine.background.TimeSlice;
import dev.sluice.remote.Disk;
import dev.sluice.remote.FolderSync;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * A small text for each resumable upload, in a folder of the spool. A record is replaced whole or not at all, and a
 * change is durable when its method returns. A fault of the disk throws a {@code Rejection}. Each record is for one
 * writer at a time.
 */
public final class UploadRecords {
    static final String FOLDER = "uploads";

    private static final Pattern ID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    private final Path spool;
    private final Path folder;
    private final FolderSync folderSync;
    private volatile boolean folderIsDurable;

    UploadRecords(Path spool) {
        this.spool = spool;
        this.folder = spool.resolve(FOLDER);
        this.folderSync = new FolderSync(folder);
    }

    /** Takes any text as an id. */
    public Optional<String> read(String id) {
        try {
            return ID.matcher(id).matches()
                    ? Optional.of(new String(Files.readAllBytes(folder.resolve(id)), UTF_8))
                    : Optional.empty();
        } catch (NoSuchFileException _) {
            return Optional.empty();
        } catch (IOException e) {
            throw Spool.unwritable(e);
        }
    }

    public void write(String id, String text) {
        // The sweep removes a draft that a crash leaves among the bodies.
        Path draft = spool.resolve(id + ".tmp");
        try {
            if (!folderIsDurable) {
                Files.createDirectories(folder);
                Disk.sync(spool);
                folderIsDurable = true;
            }
            try {
                Disk.sync(Files.writeString(draft, text));
                Files.move(draft, folder.resolve(id), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
            folderSync.sync();
        } catch (IOException e) {
            throw Spool.unwritable(e);
        }
    }

    public void delete(String id) {
        try {
            Files.deleteIfExists(folder.resolve(id));
            folderSync.sync();
        } catch (IOException e) {
            throw Spool.unwritable(e);
        }
    }

    /** Goes through the ids, while records may come and go. */
    public void forEach(Consumer<String> action) {
        try (DirectoryStream<Path> records = Files.newDirectoryStream(folder)) {
            var slice = new TimeSlice();
            for (Path record : records) {
                action.accept(record.getFileName().toString());
                slice.check();
            }
        } catch (NoSuchFileException _) {
            // There has been no upload yet.
        } catch (IOException e) {
            throw Spool.unwritable(e);
        }
    }

    /** False only if it is certain that there is no such record. */
    boolean mayHave(String id) {
        return !Files.notExists(folder.resolve(id));
    }
}
