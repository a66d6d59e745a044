package dev.sluice.engine.spool;

import dev.sluice.remote.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Syncs a folder for many callers at once: each waits for a sync that began after it asked, whoever began it. */
final class FolderSync {
    private final Path folder;
    private final ReentrantLock syncing = new ReentrantLock();
    private final AtomicLong asked = new AtomicLong();
    private long served;

    FolderSync(Path folder) {
        this.folder = folder;
    }

    void sync() throws IOException {
        long ticket = asked.incrementAndGet();
        syncing.lock();
        try {
            if (served < ticket) {
                long covered = asked.get();
                Disk.sync(folder);
                served = covered;
            }
        } finally {
            syncing.unlock();
        }
    }
}
