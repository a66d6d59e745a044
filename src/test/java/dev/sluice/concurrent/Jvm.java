package dev.sluice.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a program in a JVM of its own, for claims about a whole process: its heap, descriptors or class path. */
public final class Jvm {
    private Jvm() {}

    /** What the program printed to standard output. It must exit with 0. */
    public static String run(Path scratch, String classPath, String... arguments)
            throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-cp",
                classPath));
        command.addAll(List.of(arguments));
        Path out = Files.createTempFile(scratch, "out", ".txt");
        Path err = Files.createTempFile(scratch, "err", ".txt");
        Process process = new ProcessBuilder(command)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            boolean exited = process.waitFor(90, TimeUnit.SECONDS);
            assertThat(exited && process.exitValue() == 0)
                    .as("%s%s", Files.readString(out), Files.readString(err))
                    .isTrue();
            return Files.readString(out).strip();
        } finally {
            process.destroyForcibly();
        }
    }

    public static String testClassPath() {
        return System.getProperty("java.class.path");
    }
}
