package dev.sluice.remote;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** One version of a regular file on this machine, to be sent. It holds no descriptor. */
public final class Source {
    private static final Set<OpenOption> READ = Set.of(StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
    private static final int DIGEST_CHUNK = 64 << 10;
    private static final int DIGEST_TURN = 1 << 20;

    private final Path file;
    private final Stamp seen;

    private Source(Path file, Stamp seen) {
        this.file = file;
        this.seen = seen;
    }

    /**
     * The file as it is now. Links and special files are refused, unopened. If it has only just been written, this parks
     * for some milliseconds: until the file system's clock ticks, a further write would leave the same times.
     */
    public static Source of(Path file) throws IOException {
        Stamp seen = Stamp.of(file);
        if (!seen.regular) {
            throw new FileSystemException(file.toString(), null, "not a regular file");
        }
        seen.awaitNextTick();
        return new Source(file, seen);
    }

    /** The size in bytes. */
    public long size() {
        return seen.size;
    }

    /** The modification time, as {@link #nanos} gives it. */
    public long modified() {
        return nanos(seen.modified);
    }

    /** The modification time itself. */
    public FileTime modifiedTime() {
        return seen.modified;
    }

    /**
     * A time as a number to store and compare: nanoseconds since the epoch. Before 1678 and after 2262 it wraps around,
     * where the JDK's conversion would give all such times one number.
     */
    public static long nanos(FileTime time) {
        Instant instant = time.toInstant();
        return instant.getEpochSecond() * 1_000_000_000 + instant.getNano();
    }

    /** A short text that differs whenever the file has been written to or replaced. */
    public String version() {
        return seen.size + "-" + modified() + "-" + seen.changed + "-" + seen.inode;
    }

    /** Reads the whole file for its SHA-256, in hex. Fails if the file is no longer this version. */
    public String sha256() throws IOException {
        var digest = Digests.sha256();
        try (var reader = open()) {
            reader.digest(0, size(), digest);
        }
        checkUnchanged();
        return Digests.hex(digest);
    }

    /** The whole of a small file. Fails if it is no longer this version. */
    public byte[] readAll() throws IOException {
        var bytes = new byte[Math.toIntExact(size())];
        try (var reader = new Reader(FileChannel.open(file, READ))) {
            reader.read(0, bytes, bytes.length);
        }
        checkUnchanged();
        return bytes;
    }

    /** Where the chunks of a source go. */
    public interface Sink<E extends Exception> {
        /** Returns once the array may be used again, and says whether more is wanted. */
        boolean write(byte[] chunk, int length, boolean last) throws E, FailureException, InterruptedException;
    }

    /**
     * Reads a range into a sink, in at least one chunk. The last is kept back unless the file is still this version after
     * it was read, so no receiver gets a complete body of mixed versions.
     *
     * @return whether the sink took it all
     */
    public <E extends Exception> boolean stream(long offset, long length, int chunkSize, Sink<E> sink)
            throws E, FailureException, InterruptedException {
        var chunk = new byte[(int) Math.min(chunkSize, length)];
        Reader opened;
        try {
            opened = open();
        } catch (IOException e) {
            throw failure(e);
        }
        try (Reader reader = opened) {
            long done = 0;
            do {
                int count = (int) Math.min(chunk.length, length - done);
                try {
                    reader.read(offset + done, chunk, count);
                    done += count;
                    if (done == length) {
                        checkUnchanged();
                    }
                } catch (IOException e) {
                    throw failure(e);
                }
                if (!sink.write(chunk, count, done == length)) {
                    return false;
                }
            } while (done < length);
            return true;
        }
    }

    /** Opens the file. What is read is of this version only if {@link #checkUnchanged} passes afterwards. */
    public Reader open() throws IOException {
        checkUnchanged();
        return new Reader(FileChannel.open(file, READ));
    }

    /** Fails if the file has been written to, replaced or removed since this version was seen. */
    public void checkUnchanged() throws IOException {
        if (!Stamp.of(file).equals(seen)) {
            throw new ChangedException();
        }
    }

    /**
     * Sorts a failure to read a source. The reason names no path.
     *
     * @throws InterruptedException if the read failed because an interrupt closed its channel
     */
    public static FailureException failure(IOException e) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return new FailureException(
                switch (e) {
                    case ChangedException _ -> new Failure.Retryable("the source changed while it was read");
                    case NoSuchFileException _ ->
                        new Failure.Hopeless("the source no longer exists", Failure.Symptom.UNREADABLE);
                    case AccessDeniedException _ ->
                        new Failure.Hopeless("cannot read the source: permission denied", Failure.Symptom.UNREADABLE);
                    case FileSystemException other ->
                        new Failure.Retryable(
                                "cannot read the source: " + other.getReason(), Failure.Symptom.UNREADABLE);
                    default ->
                        new Failure.Retryable("cannot read the source: " + e.getMessage(), Failure.Symptom.UNREADABLE);
                });
    }

    /** An open source. */
    public static final class Reader implements AutoCloseable {
        private final FileChannel channel;

        private Reader(FileChannel channel) {
            this.channel = channel;
        }

        /** Fills the start of an array with exactly {@code length} bytes. */
        private void read(long position, byte[] into, int length) throws IOException {
            var buffer = ByteBuffer.wrap(into, 0, length);
            while (buffer.hasRemaining()) {
                if (channel.read(buffer, position + buffer.position()) < 0) {
                    throw new ChangedException();
                }
            }
        }

        /** Feeds a range to each of these digests, in one pass. */
        public void digest(long position, long length, MessageDigest... digests) throws IOException {
            var chunk = new byte[(int) Math.min(length, DIGEST_CHUNK)];
            for (long done = 0; done < length; ) {
                int count = (int) Math.min(chunk.length, length - done);
                read(position + done, chunk, count);
                for (MessageDigest digest : digests) {
                    digest.update(chunk, 0, count);
                }
                done += count;
                if (done % DIGEST_TURN == 0) {
                    letOthersRun();
                }
            }
        }

        @SuppressWarnings("ThreadPriorityCheck") // Nothing preempts a fiber, and reading a file does not park one.
        private static void letOthersRun() {
            Thread.yield();
        }

        @Override
        public void close() {
            try {
                channel.close();
            } catch (IOException _) {
                // Nothing was written, so nothing can be lost.
            }
        }
    }

    /** The change time and the inode catch a rewrite that keeps the size and puts the modification time back. */
    private record Stamp(boolean regular, long size, FileTime modified, long changed, long inode) {
        /** The coarsest tick of the clock that Linux stamps files with. */
        private static final long TICK = TimeUnit.MILLISECONDS.toNanos(10);

        void awaitNextTick() {
            long age = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis() + 1) - changed;
            if (age >= 0 && age <= TICK) {
                try {
                    Thread.sleep(Duration.ofNanos(TICK - age).plusMillis(1));
                } catch (InterruptedException _) {
                    Thread.currentThread().interrupt();
                }
            }
        }

        static Stamp of(Path file) throws IOException {
            if (!file.getFileSystem().supportedFileAttributeViews().contains("unix")) {
                var basic = Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                return new Stamp(basic.isRegularFile(), basic.size(), basic.lastModifiedTime(), 0, 0);
            }
            Map<String, Object> unix = Files.readAttributes(
                    file, "unix:isRegularFile,size,lastModifiedTime,ctime,ino", LinkOption.NOFOLLOW_LINKS);
            return new Stamp(
                    (Boolean) Objects.requireNonNull(unix.get("isRegularFile")),
                    (Long) Objects.requireNonNull(unix.get("size")),
                    (FileTime) Objects.requireNonNull(unix.get("lastModifiedTime")),
                    nanos((FileTime) Objects.requireNonNull(unix.get("ctime"))),
                    (Long) Objects.requireNonNull(unix.get("ino")));
        }
    }

    private static final class ChangedException extends IOException {
        private static final long serialVersionUID = 1;

        ChangedException() {
            super("the source changed while it was read");
        }
    }
}
