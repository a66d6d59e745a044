package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.command.SluiceCommand;
import dev.sluice.docs.Manual;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked outside the checkout, with no Maven to be had. */
class ArchiveIT {
    @TempDir
    Path folder;

    private Path root;
    private Path launcher;
    private Map<String, String> files;

    @BeforeEach
    void unpack() throws IOException {
        String name = SluiceCommand.readVersion()[0].replace(' ', '-');
        Path home = Files.createDirectory(folder.resolve("some place"));
        run(
                Map.of(),
                "tar",
                "-xzf",
                Path.of("target", name + ".tar.gz").toAbsolutePath().toString(),
                "-C",
                home.toString());
        root = home.resolve(name);
        launcher = root.resolve("bin/sluice");
        files = SampleFiles.make(folder.resolve("source"), 100);
    }

    @Test
    void uploadsAFolderAndHasAManualWithNoBrokenLink() throws IOException {
        run(
                Map.of(),
                Files.createSymbolicLink(folder.resolve("link"), launcher).toString(),
                "upload",
                "source",
                "copy");

        assertThat(SampleFiles.in(folder.resolve("copy"))).isEqualTo(files);
        assertThat(new Manual(root).brokenLinks()).isEmpty();
    }

    @Test
    @Tag("servers")
    @Timeout(300)
    @Tag("slow")
    void makesAnAotCacheThatRunsUseAndThatCannotBreakThem() throws IOException {
        Path caches = folder.resolve("cache/sluice/aot");
        var usual = Map.of(
                "XDG_CACHE_HOME",
                folder.resolve("cache").toString(),
                "SLUICE_AOT",
                "wait",
                "SLUICE_JAVA_OPTS",
                "-Xmx128m");
        var telling = new HashMap<>(usual);
        telling.put("SLUICE_JAVA_OPTS", "-Xmx128m -Xlog:class+load");

        assertThat(run(telling, launcher.toString(), "upload", "source", "copy"))
                .contains("dev.sluice.cli.run.LocalRun source: shared objects file");

        try (Stream<Path> made = Files.list(caches)) {
            Path cache = made.filter(file -> file.toString().endsWith(".aot"))
                    .findFirst()
                    .orElseThrow();
            cache.toFile().setWritable(true);
            try (var channel = FileChannel.open(cache, StandardOpenOption.WRITE)) {
                channel.truncate(channel.size() / 2);
            }
        }
        assertThat(run(usual, launcher.toString(), "upload", "source", "again", "--quiet"))
                .isEmpty();
        assertThat(SampleFiles.in(folder.resolve("again"))).isEqualTo(files);
    }

    @Test
    void runsAsInACheckoutWhereNoCacheCanBeKept() throws IOException {
        var env = Map.of("XDG_CACHE_HOME", "/dev/null/cache", "SLUICE_AOT", "");

        assertThat(run(env, root.resolve("sluice").toString(), "--version")).matches("sluice \\S+\n");
    }

    private String run(Map<String, String> env, String... command) throws IOException {
        try (var process = SluiceProcess.program(folder, env, command)) {
            assertThat(process.awaitExit(Duration.ofMinutes(4)))
                    .as(process.err())
                    .isZero();
            return process.log();
        }
    }
}
