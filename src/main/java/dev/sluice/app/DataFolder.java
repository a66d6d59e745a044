package dev.sluice.app;

import dev.sluice.engine.spool.Spool;
import dev.sluice.remote.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The folder that one process has to itself: its SQLite file or its name among the nodes, and its spool. */
final class DataFolder implements Closeable {
    /** Closing any descriptor of a file drops all of a process's locks on it, so this process must not try twice. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel lock;

    /** A spool that belongs to a database which is not the one in use. */
    record OtherSpool(Path path, long bodies, long bytes) {}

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

    /** The spools of other databases that hold bodies. One that cannot be read is no reason not to start. */
    List<OtherSpool> otherSpools(String storeIdentity) throws IOException {
        var others = new ArrayList<OtherSpool>();
        try (Stream<Path> spools = Files.list(path.resolve("spool"))) {
            for (Path spool : spools.sorted().toList()) {
                if (!spool.endsWith(storeIdentity) && Files.isDirectory(spool) && Files.isReadable(spool)) {
                    LongSummaryStatistics sizes = Spool.bodySizes(spool);
                    if (sizes.getCount() > 0) {
                        others.add(new OtherSpool(spool, sizes.getCount(), sizes.getSum()));
                    }
                }
            }
        }
        return others;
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
                Disk.sync(one);
            }
        }
    }
}
