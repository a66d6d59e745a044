package dev.sluice.engine.spool;

import dev.sluice.engine.caller.Caller;
import dev.sluice.engine.queue.model.Ids;
import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.remote.Digests;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A body on its way into the spool. It starts in memory, and gets a file once it has outgrown that. A write that cannot
 * be kept throws a {@code Rejection}. Not for several threads.
 */
final class Body extends OutputStream {
    private final Spool spool;
    private final Caller caller;
    private final MessageDigest sha256 = Digests.sha256();
    private byte[] start = new byte[0];
    private @Nullable OwnFile file;
    private long size;

    private record OwnFile(String name, FileChannel channel) {}

    /**
     * A whole body, as a file of a job.
     *
     * @param unsynced null if its bytes are durable, and only its name in the folder is not
     */
    record Finished(NewFile.Body file, BodyLogs.@Nullable Appended unsynced) {}

    Body(Spool spool, Caller caller) {
        this.caller = caller;
        this.spool = spool;
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        spool.checkBodySize(size + length);
        spool.usage().reserve(caller, length);
        long before = size;
        size += length;
        sha256.update(bytes, offset, length);
        if (size <= Scratch.IN_MEMORY) {
            if (size > start.length) {
                start = Arrays.copyOf(start, (int) Math.min(Scratch.IN_MEMORY, size + before));
            }
            System.arraycopy(bytes, offset, start, (int) before, length);
            return;
        }
        try {
            if (file == null) {
                String name = SpoolUsage.bodyName(Ids.next(), caller.name());
                file = new OwnFile(
                        name,
                        FileChannel.open(spool.path(name), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE));
                writeAll(file.channel, ByteBuffer.wrap(start, 0, (int) before));
                start = new byte[0];
            }
            writeAll(file.channel, ByteBuffer.wrap(bytes, offset, length));
        } catch (IOException e) {
            throw Spool.unwritable(e);
        }
    }

    /** Syncs a large body, and moves a small one to a log. */
    Finished finish(String key, @Nullable String contentType) {
        try {
            if (file != null && size > BodyLogs.MAX_BODY) {
                try (FileChannel channel = file.channel) {
                    spool.force(channel);
                }
                return new Finished(new NewFile.Body(key, size, Digests.hex(sha256), contentType, file.name), null);
            }
            byte[] content = file == null ? start : Files.readAllBytes(spool.path(file.name));
            BodyLogs.Appended logged = spool.logs().append(caller.name(), content, (int) size);
            deleteFile();
            return new Finished(
                    new NewFile.Body(
                            key,
                            size,
                            Digests.hex(sha256),
                            contentType,
                            logged.body().name()),
                    logged);
        } catch (IOException e) {
            throw Spool.unwritable(e);
        }
    }

    /** Removes a body that will not be finished. */
    void abandon() {
        spool.usage().release(caller, size);
        deleteFile();
    }

    private void deleteFile() {
        if (file != null) {
            try {
                file.channel.close();
            } catch (IOException _) {
                // Its bytes are not wanted.
            }
            spool.deleteUncounted(file.name);
        }
    }

    private static void writeAll(FileChannel channel, ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }
}
