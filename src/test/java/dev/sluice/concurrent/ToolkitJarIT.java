package dev.sluice.concurrent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The toolkit as another project has it: its jar, Vert.x and Mutiny, and nothing else of Sluice or Quarkus. */
class ToolkitJarIT {
    private static final Pattern EXAMPLE =
            Pattern.compile("```java\n(.*?)```\n(?:\n```text\n(.*?)```)?", Pattern.DOTALL);
    /** Vert.x and Mutiny, and what they bring with them. */
    private static final Pattern NEEDED = Pattern.compile(
            "(vertx-core|jackson-core|netty-(common|buffer|handler.*|resolver.*|codec.*|transport|transport-native-unix-common)"
                    + "|mutiny|jctools-core|smallrye-common-annotation)-\\d.*\\.jar");

    @TempDir
    Path project;

    static Stream<Arguments> examples() throws IOException {
        String guide = Files.readString(Path.of("docs/toolkit.md")).replace("\r\n", "\n");
        return EXAMPLE.matcher(guide).results().map(example -> {
            String where =
                    "line " + (guide.substring(0, example.start()).lines().count() + 1);
            return Arguments.of(Named.of(where, example.group(1)), example.group(2));
        });
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("examples")
    void eachExampleInTheGuidePrintsWhatTheGuideSays(String program, String printed) throws Exception {
        assertThat(printed).as("the text block below the example").isNotNull();
        assertThat(run(program)).isEqualToNormalizingNewlines(printed.strip());
    }

    @Test
    void aBackEndWhoseLibraryIsMissingSaysSo() throws Exception {
        String printed = run("""
                import dev.sluice.concurrent.io.Backend;
                import dev.sluice.concurrent.io.Selector;

                void main() {
                    for (Backend backend : Backend.values()) {
                        try (var selector = Selector.open(backend)) {
                            IO.println("Opened " + selector.backend());
                        } catch (UnsupportedOperationException e) {
                            IO.println(e.getMessage());
                        }
                    }
                }
                """);

        assertThat(printed.lines().map(line -> line.replaceAll(" \\(.*", "")))
                .containsExactly(
                        "Opened nio",
                        "The epoll back end is unavailable: its Netty library is not on the class path",
                        "The io_uring back end is unavailable: its Netty library is not on the class path");
    }

    @Test
    void theJarHoldsNoneOfTheServicesClassesOrSettings() throws IOException {
        try (var jar = new JarFile(jar().toFile())) {
            assertThat(jar.stream().filter(entry -> !entry.isDirectory()).map(JarEntry::getName))
                    .contains("dev/sluice/concurrent/flow/Flow.class")
                    .allMatch(name -> name.matches("dev/sluice/concurrent/.*|META-INF/MANIFEST.MF"));
        }
    }

    @Test
    void theToolkitsPomNamesTheVersionsThatThisBuildTests() throws IOException {
        String pom = Files.readString(Path.of("src/assembly/toolkit-pom.xml"));
        String built =
                Jvm.testClassPath() + File.pathSeparator + jar().toString().replace("-concurrent", "");

        assertThat(Pattern.compile("<artifactId>(.*?)(?:-toolkit)?</artifactId>\\s*<version>(.*)</version>")
                        .matcher(pom)
                        .results())
                .hasSize(4)
                .allSatisfy(named ->
                        assertThat(built).contains(File.separator + named.group(1) + "-" + named.group(2) + ".jar"));
    }

    private String run(String program) throws IOException, InterruptedException {
        Stream<String> libraries = Arrays.stream(Jvm.testClassPath().split(File.pathSeparator, -1))
                .filter(entry -> NEEDED.matcher(new File(entry).getName()).matches());
        String classPath = Stream.concat(Stream.of(project.toString(), jar().toString()), libraries)
                .collect(Collectors.joining(File.pathSeparator));
        Path source = Files.writeString(project.resolve("Example.java"), program);
        var messages = new ByteArrayOutputStream();

        int status =
                ToolProvider.getSystemJavaCompiler().run(null, messages, messages, "-cp", classPath, source.toString());

        assertThat(status).as(messages.toString(UTF_8)).isZero();
        return Jvm.run(project, classPath, "Example");
    }

    private static Path jar() throws IOException {
        try (var jars = Files.newDirectoryStream(Path.of("target"), "sluice-*-concurrent.jar")) {
            return jars.iterator().next().toAbsolutePath();
        }
    }
}
