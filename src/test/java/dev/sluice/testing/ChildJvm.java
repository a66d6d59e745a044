package dev.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs the classes under test in a JVM of their own, for what a JVM reads only once: its variables, its home and its
 * hosts file. It knows no name but those it is given, so it asks no name server.
 */
public final class ChildJvm {
    private final Path home;
    private final Map<String, String> env = new HashMap<>();

    /** With this folder as its home and working folder. */
    public ChildJvm(Path home) throws IOException {
        this.home = home;
        Files.createDirectories(temporaryFolder());
        hosts("127.0.0.1 localhost");
    }

    /** Replaces the lines of its hosts file. */
    public ChildJvm hosts(String... lines) throws IOException {
        Files.write(home.resolve("hosts"), List.of(lines));
        return this;
    }

    public ChildJvm variable(String name, Object value) {
        env.put(name, value.toString());
        return this;
    }

    public Path temporaryFolder() {
        return home.resolve("tmp");
    }

    /** Runs a command of Sluice's, which must end with this code, and gives all that it printed. */
    public String sluice(int exit, Object... arguments) throws IOException, InterruptedException {
        return run(Main.class, exit, arguments);
    }

    /** Runs any program in the same way. */
    public String run(Class<?> main, int exit, Object... arguments) throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Djava.util.logging.manager=org.jboss.logmanager.LogManager",
                "-Djdk.net.hosts.file=" + home.resolve("hosts"),
                "-Djava.io.tmpdir=" + temporaryFolder(),
                "-cp",
                String.join(":", absolute(System.getProperty("java.class.path"))),
                main.getName()));
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        Path output = Files.createTempFile(home, "output", ".txt");
        var builder = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("(AWS|SLUICE|XDG)_.*"));
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        builder.environment().put("HOME", home.toString());
        builder.environment().putAll(env);
        Process process = builder.start();
        try {
            assertThat(process.waitFor(60, TimeUnit.SECONDS)).as("It ends").isTrue();
            String printed = Files.readString(output);
            assertThat(process.exitValue()).as(printed).isEqualTo(exit);
            return printed;
        } finally {
            process.destroyForcibly();
        }
    }

    private static List<String> absolute(String classPath) {
        return Stream.of(classPath.split(":"))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .toList();
    }
}
