package dev.sluice.release;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The folder that keeps what one release wrote and offered. */
record Release(String name) {
    private static final Path ROOT = Path.of("src/test/resources/releases");

    static List<Release> all() throws IOException {
        try (Stream<Path> folders = Files.list(ROOT)) {
            return folders.filter(Files::isDirectory)
                    .sorted()
                    .map(folder -> new Release(folder.getFileName().toString()))
                    .toList();
        }
    }

    Path file(String path) {
        return ROOT.resolve(name).resolve(path);
    }

    @Override
    public String toString() {
        return name;
    }
}
