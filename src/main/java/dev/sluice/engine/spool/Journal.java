package dev.sluice.engine.spool;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;

/**
 * What earlier builds wrote beside the small bodies of a form, whose own files they synced only later. It holds each
 * body's name, length and bytes, ends with an empty name, and is never torn.
 */
final class Journal {
    private static final int MAX_BODY = 64 << 10;

    private Journal() {}

    static boolean isOne(Path file) {
        return file.getFileName().toString().endsWith(".journal");
    }

    /** Writes the bodies that are still needed anew, and deletes the journal once they are durable. */
    static void replay(Path journal, Predicate<String> needed, Spool spool) throws IOException {
        try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(journal)))) {
            for (String name = in.readUTF(); !name.isEmpty(); name = in.readUTF()) {
                int length = in.readInt();
                if (length < 0 || length > MAX_BODY || !name.matches("[0-9a-f-]+(@[\\w-]+)?")) {
                    throw new IOException("the journal " + journal.getFileName() + " is damaged");
                }
                var content = new byte[length];
                in.readFully(content);
                if (needed.test(name)) {
                    spool.writeSynced(name, content);
                }
            }
        }
        spool.sync();
        Files.delete(journal);
    }
}
