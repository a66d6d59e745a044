package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When the launcher builds, and what it tells the JVM. Its copy here has a scripted build, and a JDK whose java prints its arguments. */
class LauncherTest {
    @TempDir
    Path root;

    @BeforeEach
    void makeCheckout() throws IOException {
        for (String name : List.of("sluice", "scripts/jdk.sh", "scripts/launch.sh", "scripts/aot.sh")) {
            script(name, Files.readString(Path.of(name)));
        }
        script("jdk/bin/java", "#!/bin/sh\nprintf '%s\\n' \"$@\"\n");
        SampleFiles.write(root, "jdk/release", "JAVA_VERSION=\"25.0.1\"\n");
        SampleFiles.write(root, "pom.xml", "");
        SampleFiles.write(root, "src/main/A.java", "");
        script("mvnw", """
                #!/bin/sh
                echo built >>builds
                mkdir -p target/quarkus-app
                : >target/quarkus-app/quarkus-run.jar
                while [ -e hold ]; do sleep 0.05; done
                [ ! -e broken ] || { echo '[ERROR] A.java: no such symbol'; exit 1; }
                """);
    }

    @Test
    void buildsOnceAndAgainOnlyAfterAChange() throws IOException {
        assertThat(run(0, "upload", "a b", "*").out()).endsWith("quarkus-run.jar\nupload\na b\n*\n");
        assertThat(run(0).err()).isEmpty();
        assertThat(builds()).isEqualTo(1);

        Files.delete(root.resolve("src/main/A.java"));

        run(0);
        assertThat(builds()).isEqualTo(2);
    }

    @Test
    void twoAtOnceShareOneBuildAndNeitherRunsBeforeItsEnd() throws IOException {
        SampleFiles.write(root, "hold", "");
        try (var first = start()) {
            Awaitility.await().until(() -> Files.exists(root.resolve("target/quarkus-app/quarkus-run.jar")));
            try (var second = start()) {
                Awaitility.await().until(() -> second.err().contains("Waiting"));
                assertThat(second.out()).isEmpty();
                Files.delete(root.resolve("hold"));

                assertThat(first.awaitExit()).isZero();
                assertThat(second.awaitExit()).isZero();
            }
        }
        assertThat(builds()).isEqualTo(1);
    }

    @Test
    void aFailedBuildIsShownAndNeverRun() throws IOException {
        SampleFiles.write(root, "broken", "");

        assertThat(run(1).err()).contains("no such symbol", "launcher.log");
        assertThat(run(1).out()).isEmpty();
    }

    @Test
    void onlyARunThatIsKnownToBeShortGoesWithoutTheOptimisingCompiler() throws IOException {
        String without = "-XX:TieredStopAtLevel=1";
        SampleFiles.write(root, "few files/a", "a");
        Files.write(Files.createDirectory(root.resolve("large")).resolve("a"), new byte[17 << 20]);

        assertThat(run(0, "--help").out()).contains(without);
        assertThat(run(0, "upload", "few files", "s3://b").out()).contains(without);
        assertThat(run(0, "upload", "large", "s3://b").out()).doesNotContain(without);
        assertThat(run(0, "copy", "s3://b", "few files").out()).doesNotContain(without);
        assertThat(run(0, "upload", "-", "s3://b/a").out()).doesNotContain(without);
        assertThat(run(0, "serve").out()).doesNotContain(without);
    }

    private SluiceProcess start(String... arguments) throws IOException {
        return SluiceProcess.program(
                root,
                Map.of("JAVA_HOME", root.resolve("jdk").toString(), "SLUICE_JAVA_OPTS", ""),
                Stream.concat(Stream.of(root.resolve("sluice").toString()), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    private SluiceProcess run(int exit, String... arguments) throws IOException {
        try (var process = start(arguments)) {
            assertThat(process.awaitExit()).as(process.err()).isEqualTo(exit);
            return process;
        }
    }

    private int builds() throws IOException {
        return Files.readAllLines(root.resolve("builds")).size();
    }

    private void script(String name, String text) throws IOException {
        SampleFiles.write(root, name, text);
        assertThat(root.resolve(name).toFile().setExecutable(true)).isTrue();
    }
}
