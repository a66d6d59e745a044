package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.remote.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Files to upload, and what must arrive. */
public final class SampleFiles {
    private SampleFiles() {}

    /** Writes files of different content, fifty to a subfolder, and returns each one's SHA-256 by its key. */
    public static Map<String, String> make(Path folder, int count) throws IOException {
        var digests = new TreeMap<String, String>();
        for (int i = 0; i < count; i++) {
            String key = "d%03d/f%05d.txt".formatted(i / 50, i);
            digests.put(key, write(folder, key, (folder.getFileName() + " " + i + "\n").repeat(1 + i % 7)));
        }
        return digests;
    }

    /** Writes one file, and returns its SHA-256. */
    public static String write(Path folder, String key, String text) throws IOException {
        Path file = folder.resolve(key);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
        return sha256(text.getBytes(UTF_8));
    }

    public static String sha256(byte[] bytes) {
        return HexFormat.of().formatHex(Digests.sha256().digest(bytes));
    }

    /** The SHA-256 of each file that a receiver has below a prefix, by its key. */
    public static Map<String, String> received(Receiver receiver, String prefix) {
        return receiver.stored().values().stream()
                .filter(stored -> stored.path().startsWith(prefix))
                .collect(Collectors.toMap(stored -> stored.path().substring(prefix.length()), Receiver.Stored::sha256));
    }

    /** The SHA-256 of each file below a folder, by its key. */
    public static Map<String, String> in(Path folder) throws IOException {
        var digests = new TreeMap<String, String>();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                digests.put(folder.relativize(file).toString(), sha256(Files.readAllBytes(file)));
            }
        }
        return digests;
    }
}
