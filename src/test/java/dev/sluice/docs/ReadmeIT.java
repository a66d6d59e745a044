package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.testing.SampleFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the first upload in README.md as it is written there, but for the port. */
class ReadmeIT {
    /** It stands for the checkout, so that the test leaves the real one alone. */
    @TempDir
    Path folder;

    @Test
    void theFirstUploadWorksAsItIsWritten() throws IOException {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(":")).anyMatch(bin -> Files.isExecutable(Path.of(bin, "curl"))),
                "The README uses curl");
        Files.copy(Path.of("README.md"), folder.resolve("README.md"));
        Files.createSymbolicLink(folder.resolve("docs"), Path.of("docs").toAbsolutePath());
        try (var readme = new Walkthrough("README.md", folder)) {
            assertThat(readme.commandsOf("Start")).contains("./sluice serve", "./mvnw verify");

            readme.follow("Start");
        }

        Path local = folder.resolve("sluice-data/local");
        assertThat(local.resolve("hello/README.md")).hasSameBinaryContentAs(Path.of("README.md"));
        assertThat(SampleFiles.in(local.resolve("manual"))).isEqualTo(SampleFiles.in(Path.of("docs")));
    }
}
