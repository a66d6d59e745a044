package dev.sluice.engine.spool;

import dev.sluice.remote.FailureException;
import dev.sluice.remote.capability.Content;
import dev.sluice.remote.capability.LocalFile;
import dev.sluice.remote.capability.Source;
import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** Reads a small body from its log or, once that has been split, from its own file. Either way it is one version. */
record LoggedSource(Spool spool, LoggedBody body) implements Source, Content {
    @Override
    public long size() {
        return body.size();
    }

    @Override
    public Instant modifiedAt() {
        return Instant.ofEpochMilli(body.arrived());
    }

    @Override
    public String version() {
        return body.log() + "-" + body.number();
    }

    @Override
    public Optional<Content> atHand() {
        return Optional.of(this);
    }

    @Override
    public Reader open() {
        return (position, into, length) -> {
            try {
                read(position, into, length);
            } catch (IOException e) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                throw new FailureException(LocalFile.unreadable(e));
            }
        };
    }

    /** Gives the body a durable file of its own, but for the sync of the folder. */
    void copyToOwnFile() throws IOException {
        var content = new byte[body.size()];
        read(log(), LogFormat.contentOf(body), content, content.length);
        spool.writeSynced(body.name(), content);
    }

    private void read(long position, byte[] into, int length) throws IOException {
        try {
            read(log(), LogFormat.contentOf(body) + position, into, length);
        } catch (NoSuchFileException _) {
            read(spool.path(body.name()), position, into, length);
        }
    }

    private Path log() {
        return spool.path(body.log() + LogFormat.SUFFIX);
    }

    private static void read(Path file, long position, byte[] into, int length) throws IOException {
        try (var channel = FileChannel.open(file)) {
            for (var rest = ByteBuffer.wrap(into, 0, length); rest.hasRemaining(); ) {
                if (channel.read(rest, position + rest.position()) < 0) {
                    throw new EOFException("a body is shorter than it was");
                }
            }
        }
    }
}
