package dev.sluice.engine.spool;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sluice.engine.queue.model.Ids;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that one request writes and then reads back. A few stay in memory, and more go to a temporary file, which is
 * never synced and outlives neither {@link #close} nor the process. Read only after the last write.
 */
public final class Scratch implements AutoCloseable {
    public static final int IN_MEMORY = 16 << 10;

    private static final Logger LOG = Logger.getLogger(Scratch.class);

    private final Path folder;
    private @Nullable FileChannel file;
    private long onDisk;
    private byte[] tail = new byte[0];
    private int inTail;

    Scratch(Path folder) {
        this.folder = folder;
    }

    /** Appends all of the bytes, or none and throws a {@code Rejection}. */
    public void write(byte[] bytes) {
        if (inTail + bytes.length > IN_MEMORY) {
            writeToDisk(ByteBuffer.wrap(tail, 0, inTail));
            inTail = 0;
        }
        if (bytes.length > IN_MEMORY) {
            writeToDisk(ByteBuffer.wrap(bytes));
            return;
        }
        if (inTail + bytes.length > tail.length) {
            tail = Arrays.copyOf(tail, Math.min(IN_MEMORY, 2 * inTail + bytes.length));
        }
        System.arraycopy(bytes, 0, tail, inTail, bytes.length);
        inTail += bytes.length;
    }

    public long size() {
        return onDisk + inTail;
    }

    /** The bytes from their start. The stream is not buffered, and needs no closing. */
    public InputStream read() {
        return new Reader();
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            LOG.debug("A temporary file did not close cleanly", e);
        }
    }

    private void writeToDisk(ByteBuffer bytes) {
        try {
            if (file == null) {
                file = FileChannel.open(folder.resolve(Ids.next() + ".tmp"), CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
            }
            while (bytes.hasRemaining()) {
                file.write(bytes, onDisk + bytes.position());
            }
            onDisk += bytes.limit();
        } catch (IOException e) {
            throw Spool.unwritable(e);
        }
    }

    private final class Reader extends InputStream {
        private long position;

        @Override
        public int read() throws IOException {
            var one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (position == size()) {
                return length == 0 ? 0 : -1;
            }
            int count;
            if (file != null && position < onDisk) {
                count = file.read(ByteBuffer.wrap(into, offset, (int) Math.min(length, onDisk - position)), position);
            } else {
                count = (int) Math.min(length, size() - position);
                System.arraycopy(tail, (int) (position - onDisk), into, offset, count);
            }
            position += Math.max(count, 0);
            return count;
        }
    }
}
