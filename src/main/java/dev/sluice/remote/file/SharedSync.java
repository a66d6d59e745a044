package dev.sluice.remote.file;

import java.io.Flushable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Group commit for small files: while many are being written, one sync of their file system stands in for a sync of
 * each, at a third of the cost. Wherever that fails, is slow or cannot be had, each file syncs itself, and so learns of
 * its own errors. Safe from any thread.
 */
final class SharedSync {
    /** With fewer files open than this, a sync of each costs no more. */
    static final int MIN_WRITERS = 8;

    /** A sync that takes this long is writing out what other programs have left. */
    static final Duration SLOW = Duration.ofMillis(500);

    /** After a slow sync, files sync themselves for this many times as long as it took. */
    static final int PAUSE_FACTOR = 20;

    private static final Duration RETRY = Duration.ofMinutes(10);

    private final Function<Path, Optional<FileSystem>> opener;
    private final LongSupplier nanos;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile long pausedUntil;

    // Guarded by the lock.
    private int writers;
    private @Nullable Group group;

    /** A file system that can be synced as a whole. */
    interface FileSystem extends AutoCloseable {
        boolean holds(Path file) throws IOException;

        /** False if any write to it has failed since it was opened or last synced. */
        boolean sync();

        @Override
        void close();
    }

    SharedSync(Function<Path, Optional<FileSystem>> opener, LongSupplier nanos) {
        this.opener = opener;
        this.nanos = nanos;
        pausedUntil = nanos.getAsLong();
    }

    /** Call it before a file in this folder is made, since only later errors are seen. The caller closes it. */
    Writer join(Path folder) {
        lock.lock();
        try {
            if (writers + 1 >= MIN_WRITERS && group == null && !paused()) {
                group = opener.apply(folder).map(Group::new).orElse(null);
                if (group == null) {
                    pausedUntil = nanos.getAsLong() + RETRY.toNanos();
                }
            }
            writers++;
            return new Writer(group);
        } finally {
            lock.unlock();
        }
    }

    private boolean paused() {
        return nanos.getAsLong() - pausedUntil < 0;
    }

    /** One file that is being written. */
    final class Writer implements AutoCloseable {
        private final @Nullable Group joined;

        private Writer(@Nullable Group joined) {
            this.joined = joined;
        }

        /**
         * Returns once the file's content and times would survive a power loss.
         *
         * @param own syncs this file alone
         */
        void sync(Flushable own, Path file) throws IOException {
            if (joined == null || paused() || !joined.fileSystem.holds(file) || !joined.sync(own)) {
                own.flush();
            }
        }

        @Override
        public void close() {
            lock.lock();
            try {
                if (--writers == 0 && group != null) {
                    group.fileSystem.close();
                    group = null;
                }
            } finally {
                lock.unlock();
            }
        }
    }

    /** Each caller waits for a sync that began after it asked, whoever began it. */
    private final class Group {
        final FileSystem fileSystem;
        private final ReentrantLock syncing = new ReentrantLock();
        private final AtomicLong asked = new AtomicLong();
        private long served;
        private boolean failed;

        Group(FileSystem fileSystem) {
            this.fileSystem = fileSystem;
        }

        boolean sync(Flushable own) throws IOException {
            long ticket = asked.incrementAndGet();
            syncing.lock();
            try {
                if (served < ticket && !failed && !paused()) {
                    long covered = asked.get();
                    long start = nanos.getAsLong();
                    // An error is reported once, and may be that of a file which has yet to ask.
                    failed = !fileSystem.sync();
                    long took = nanos.getAsLong() - start;
                    if (took > SLOW.toNanos()) {
                        pausedUntil = start + PAUSE_FACTOR * took;
                    }
                    if (!failed) {
                        // Without a journal, ext4 writes the last blocks after it has flushed the disk's cache.
                        own.flush();
                        served = covered;
                    }
                }
                return served >= ticket;
            } finally {
                syncing.unlock();
            }
        }
    }
}
