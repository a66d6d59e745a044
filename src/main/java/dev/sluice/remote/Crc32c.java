package dev.sluice.remote;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.zip.CRC32C;

/** CRC-32C as a digest of four bytes, the highest first, so that it can be fed along with others. */
final class Crc32c extends MessageDigest {
    private final CRC32C crc = new CRC32C();

    Crc32c() {
        super("CRC32C");
    }

    @Override
    protected void engineUpdate(byte input) {
        crc.update(input);
    }

    @Override
    protected void engineUpdate(byte[] input, int offset, int length) {
        crc.update(input, offset, length);
    }

    @Override
    protected byte[] engineDigest() {
        byte[] digest =
                ByteBuffer.allocate(Integer.BYTES).putInt((int) crc.getValue()).array();
        crc.reset();
        return digest;
    }

    @Override
    protected void engineReset() {
        crc.reset();
    }
}
