package dev.sluice.engine.spool;

import dev.sluice.engine.background.TimeSlice;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.queue.model.NewFile;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.AbstractCollection;
import java.util.Iterator;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The bodies or listed files that one request adds, in their order. They are kept in a {@link Scratch}, so any number
 * takes the same memory. Iterate only after the last is added.
 */
public final class Manifest extends AbstractCollection<NewFile> implements AutoCloseable {
    private static final int READ_BUFFER = 4 << 10;

    private final Scratch records;
    private final TimeSlice slice = new TimeSlice();
    private int size;

    /** An empty one, which closes its scratch. */
    public Manifest(Scratch records) {
        this.records = records;
    }

    @Override
    public boolean add(NewFile file) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new DataOutputStream(bytes)) {
            write(file, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        records.write(bytes.toByteArray());
        size++;
        slice.check();
        return true;
    }

    @Override
    public Iterator<NewFile> iterator() {
        var in = new DataInputStream(new BufferedInputStream(records.read(), READ_BUFFER));
        return Stream.generate(() -> read(in)).limit(size).iterator();
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void close() {
        records.close();
    }

    private static void write(NewFile file, DataOutputStream out) throws IOException {
        out.writeUTF(file.key());
        out.writeLong(file.size());
        out.writeBoolean(file instanceof NewFile.Body);
        switch (file) {
            case NewFile.Body body -> {
                out.writeUTF(body.sha256());
                out.writeUTF(Objects.requireNonNullElse(body.contentType(), ""));
                out.writeUTF(body.name());
            }
            case NewFile.Listed listed -> {
                out.writeLong(listed.modified());
                out.writeUTF(listed.source().remote());
                out.writeUTF(listed.source().path());
            }
            case NewFile.Scanned _, NewFile.Extra _, NewFile.Unsendable _ ->
                throw new IllegalArgumentException("Only a scan adds " + file);
        }
    }

    private static NewFile read(DataInputStream in) {
        try {
            String key = in.readUTF();
            long size = in.readLong();
            if (!in.readBoolean()) {
                return new NewFile.Listed(key, size, in.readLong(), new Location(in.readUTF(), in.readUTF()));
            }
            String sha256 = in.readUTF();
            String contentType = in.readUTF();
            return new NewFile.Body(key, size, sha256, contentType.isEmpty() ? null : contentType, in.readUTF());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
