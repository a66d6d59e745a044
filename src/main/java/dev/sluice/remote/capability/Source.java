package dev.sluice.remote.capability;

import dev.sluice.remote.Digests;
import dev.sluice.remote.FailureException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/** One version of a file, to be sent. It holds nothing open. A read fails if the file is no longer this version. */
public interface Source {
    long size();

    Instant modifiedAt();

    /** A short text that differs whenever the file has been written to or replaced. It is stored. */
    String version();

    /** What is read is of this version only if {@link #checkUnchanged} passes afterwards. */
    Reader open() throws FailureException, InterruptedException;

    /** Fails if the file has been written to, replaced or removed since this version was seen. */
    void checkUnchanged() throws FailureException, InterruptedException;

    interface Reader extends AutoCloseable {
        /** Fills the start of an array with exactly {@code length} bytes. */
        void read(long position, byte[] into, int length) throws FailureException, InterruptedException;

        @Override
        default void close() {}
    }

    /** Where the chunks of a source go. */
    interface Sink<E extends Exception> {
        /** Returns once the array may be used again, and says whether more is wanted. */
        boolean write(byte[] chunk, int length, boolean last) throws E, FailureException, InterruptedException;
    }

    /**
     * A time as a number to store and compare: nanoseconds since the epoch. Before 1678 and after 2262 it wraps around,
     * where the JDK's conversion would give all such times one number.
     */
    static long nanos(Instant time) {
        return time.getEpochSecond() * 1_000_000_000 + time.getNano();
    }

    /** The modification time, as {@link #nanos} gives it. */
    default long modified() {
        return nanos(modifiedAt());
    }

    /** The whole of a small file. */
    default byte[] readAll() throws FailureException, InterruptedException {
        var bytes = new byte[Math.toIntExact(size())];
        try (Reader reader = open()) {
            reader.read(0, bytes, bytes.length);
        }
        checkUnchanged();
        return bytes;
    }

    /** Reads the whole file for its SHA-256, in hex. */
    default String sha256() throws FailureException, InterruptedException {
        var digest = Digests.sha256();
        digest(0, size(), digest);
        return Digests.hex(digest);
    }

    /** Feeds a range to each of these digests, in one pass. */
    @SuppressWarnings("ThreadPriorityCheck") // Nothing preempts a fiber, and reading a file does not park one.
    default void digest(long offset, long length, MessageDigest... digests)
            throws FailureException, InterruptedException {
        var chunks = new AtomicLong();
        stream(offset, length, 64 << 10, (chunk, count, _) -> {
            for (MessageDigest digest : digests) {
                digest.update(chunk, 0, count);
            }
            if (chunks.incrementAndGet() % 16 == 0) {
                Thread.yield();
            }
            return true;
        });
    }

    /**
     * Reads a range into a sink, in at least one chunk. The last is kept back unless the file is still this version after
     * it was read, so no receiver gets a complete body of mixed versions.
     *
     * @return whether the sink took it all
     */
    default <E extends Exception> boolean stream(long offset, long length, int chunkSize, Sink<E> sink)
            throws E, FailureException, InterruptedException {
        var chunk = new byte[(int) Math.min(chunkSize, length)];
        try (Reader reader = open()) {
            long done = 0;
            do {
                int count = (int) Math.min(chunk.length, length - done);
                reader.read(offset + done, chunk, count);
                done += count;
                if (done == length) {
                    checkUnchanged();
                }
                if (!sink.write(chunk, count, done == length)) {
                    return false;
                }
            } while (done < length);
            return true;
        }
    }
}
