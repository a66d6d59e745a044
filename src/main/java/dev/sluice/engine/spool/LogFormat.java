package dev.sluice.engine.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;

/**
 * The records of a {@link BodyLog}: the length of a body's name in two bytes, the name, its CRC-32, and the body's bytes.
 * The name gives the record's own position and length, so a reader finds its way past a torn or damaged one.
 */
final class LogFormat {
    static final String SUFFIX = ".log";

    private static final int MAX_NAME = 512;

    private LogFormat() {}

    static boolean isLog(Path file) {
        return file.getFileName().toString().endsWith(SUFFIX);
    }

    static String idOf(Path log) {
        String name = log.getFileName().toString();
        return name.substring(0, name.length() - SUFFIX.length());
    }

    static byte[] record(LoggedBody body, byte[] content) {
        byte[] name = body.name().getBytes(UTF_8);
        return ByteBuffer.allocate(headerLength(name) + body.size())
                .putShort((short) name.length)
                .put(name)
                .putInt(checksum(name))
                .put(content, 0, body.size())
                .array();
    }

    /** The position of a body's first byte in its log. */
    static long contentOf(LoggedBody body) {
        return (long) body.record() + headerLength(body.name().getBytes(UTF_8));
    }

    /** Every body whose record is whole, whether or not it is still needed. */
    static List<LoggedBody> bodiesIn(Path log) throws IOException {
        var bodies = new ArrayList<LoggedBody>();
        long length = Files.size(log);
        try (var in = new BufferedInputStream(Files.newInputStream(log))) {
            for (long position = 0; position < length; ) {
                long here = position;
                in.mark(2 * MAX_NAME);
                Optional<LoggedBody> body = readHeader(in)
                        .filter(it -> it.record() == here
                                && it.log().equals(idOf(log))
                                && contentOf(it) + it.size() <= length);
                body.ifPresent(bodies::add);
                position = body.map(it -> contentOf(it) + it.size()).orElse(here + 1);
                in.reset();
                in.skipNBytes(position - here);
            }
        }
        return bodies;
    }

    private static Optional<LoggedBody> readHeader(InputStream in) throws IOException {
        int length = in.read() << Byte.SIZE | in.read();
        if (length <= 0 || length > MAX_NAME) {
            return Optional.empty();
        }
        byte[] name = in.readNBytes(length);
        byte[] checksum = in.readNBytes(Integer.BYTES);
        return checksum.length == Integer.BYTES && ByteBuffer.wrap(checksum).getInt() == checksum(name)
                ? LoggedBody.parse(new String(name, UTF_8))
                : Optional.empty();
    }

    private static int headerLength(byte[] name) {
        return Short.BYTES + name.length + Integer.BYTES;
    }

    private static int checksum(byte[] name) {
        var crc = new CRC32();
        crc.update(name);
        return (int) crc.getValue();
    }
}
