package dev.sluice.nativeimage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** What Quarkus hands to GraalVM: the program's jar, its libraries and the arguments. {@code scripts/check-native} makes them. */
final class NativeSources implements AutoCloseable {
    private final Path folder;
    private final List<JarFile> jars = new ArrayList<>();
    private final Map<String, JarFile> entries = new HashMap<>();

    NativeSources(Path folder) throws IOException {
        this.folder = folder;
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(path -> path.toString().endsWith(".jar"))
                    .sorted()
                    .toList()) {
                var jar = new JarFile(file.toFile(), false);
                jars.add(jar);
                jar.stream().forEach(entry -> entries.putIfAbsent(entry.getName(), jar));
            }
        }
    }

    /** The program's own jar, whose manifest names the libraries. */
    JarFile program() {
        return entries.get("io/quarkus/runner/ApplicationImpl.class");
    }

    boolean has(String resource) {
        return entries.containsKey(resource);
    }

    Optional<ClassModel> parse(String className) {
        String file = className.replace('.', '/') + ".class";
        return Optional.ofNullable(entries.get(file)).map(jar -> ClassFile.of().parse(read(jar, file)));
    }

    /** The text of each jar's metadata files with this name, but for the copy of {@link OwnMetadata}. */
    List<String> metadata(String name) {
        return jars.stream()
                .flatMap(jar -> jar.stream()
                        .map(entry -> entry.getName())
                        .filter(path -> path.startsWith("META-INF/native-image/") && path.endsWith("/" + name))
                        .filter(path -> !path.equals(OwnMetadata.RESOURCE))
                        .map(path -> new String(read(jar, path), UTF_8)))
                .toList();
    }

    String arguments() throws IOException {
        return Files.readString(folder.resolve("native-image.args"));
    }

    @Override
    public void close() throws IOException {
        for (JarFile jar : jars) {
            jar.close();
        }
    }

    private static byte[] read(JarFile jar, String path) {
        try (InputStream file = jar.getInputStream(jar.getEntry(path))) {
            return file.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
