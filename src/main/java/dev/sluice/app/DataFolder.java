package dev.sluice.app;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The folder that one process has to itself: its SQLite file or its name among the nodes, and its spool. */
final class DataFolder implements Closeable {
    /** Closing any descriptor of a file drops all of a process's locks on it, so this process must not try twice. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel lock;

    private DataFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    /** Makes the folder if need be, and locks it. The system frees the lock however the process ends. */
    static DataFolder lock(Path folder) throws IOException {
        Path path = Files.createDirectories(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
                .toRealPath();
        if (!HELD.add(path)) {
            throw new StartupException.InUse(folder);
        }
        try {
            var lock = FileChannel.open(path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw new StartupException.InUse(folder);
            }
            return new DataFolder(path, lock);
        } catch (IOException | RuntimeException e) {
            HELD.remove(path);
            throw e;
        }
    }

    Path sqliteFile() {
        return path.resolve("sluice.db");
    }

    /** The spool for one database. Its own name is durable before any body goes into it. */
    Path spool(String storeIdentity) throws IOException {
        Path spool = path.resolve("spool").resolve(storeIdentity);
        if (!Files.isDirectory(spool)) {
            Files.createDirectories(spool);
            sync(path.resolve("spool"), path, path.resolve(".."));
        }
        return spool;
    }

    /** The name under which this folder's bodies are known in a shared database. It is made once. */
    String nodeName() throws IOException {
        Path file = path.resolve("node-name");
        if (!Files.exists(file)) {
            Path draft = Files.writeString(path.resolve("node-name.new"), UUID.randomUUID() + "\n");
            sync(draft);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            sync(path);
        }
        return Files.readString(file).strip();
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            HELD.remove(path);
        }
    }

    private static void sync(Path... paths) throws IOException {
        for (Path one : paths) {
            if (Files.isReadable(one)) {
                try (var channel = FileChannel.open(one)) {
                    channel.force(true);
                }
            }
        }
    }
}
