package dev.sluice.engine.tus;

import dev.sluice.engine.background.TimeSlice;
import dev.sluice.engine.spool.PartialBody;
import dev.sluice.remote.Digests;
import java.nio.ByteBuffer;
import java.security.MessageDigest;

/**
 * The SHA-256 of the start of a body. Its state cannot be stored, so after a restart it begins again, and catches up by
 * reading what has arrived. Not for several threads.
 */
final class RunningHash {
    private static final int READ_SIZE = 32 << 10;

    private final MessageDigest digest;
    private final TimeSlice slice = new TimeSlice();
    private long hashed;

    RunningHash() {
        this(Digests.sha256(), 0);
    }

    private RunningHash(MessageDigest digest, long hashed) {
        this.digest = digest;
        this.hashed = hashed;
    }

    /** Takes bytes that have just been written. While it is behind it reads several times as many, so no request stalls. */
    void update(PartialBody.Channel body, long position, byte[] bytes) {
        if (hashed == position) {
            digest.update(bytes);
            hashed += bytes.length;
        } else {
            readUpTo(body, Math.min(position + bytes.length, hashed + 8L * bytes.length));
        }
    }

    String finish(PartialBody.Channel body, long length) {
        readUpTo(body, length);
        return Digests.hex(digest);
    }

    RunningHash copy() {
        try {
            return new RunningHash((MessageDigest) digest.clone(), hashed);
        } catch (CloneNotSupportedException _) {
            return new RunningHash();
        }
    }

    private void readUpTo(PartialBody.Channel body, long end) {
        var buffer = ByteBuffer.allocate((int) Math.min(READ_SIZE, end - hashed));
        while (hashed < end) {
            body.read(hashed, buffer.clear().limit((int) Math.min(buffer.capacity(), end - hashed)));
            hashed += buffer.position();
            digest.update(buffer.flip());
            slice.check();
        }
    }
}
