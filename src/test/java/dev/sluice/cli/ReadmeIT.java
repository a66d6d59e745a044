package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the first upload in README.md as it is written there, but for the port. */
class ReadmeIT {
    private static final Pattern START = Pattern.compile("(?ms)^## Start$(.*?)(?=^## |\\z)");
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```sh$(.*?)^```$");

    @TempDir
    Path folder;

    @Test
    void theFirstUploadWorksAsItIsWritten() throws Exception {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(":")).anyMatch(bin -> Files.isExecutable(Path.of(bin, "curl"))),
                "The README uses curl");
        String start = START.matcher(Files.readString(Path.of("README.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        List<String> blocks =
                BLOCK.matcher(start).results().map(block -> block.group(1)).toList();
        assertThat(blocks).hasSizeGreaterThan(1).first().asString().contains("./sluice serve", "./mvnw verify");
        String serve = blocks.getFirst()
                .lines()
                .filter(line -> line.startsWith("./sluice serve"))
                .findFirst()
                .orElseThrow();
        // This folder stands for the checkout, so that the test leaves the real one, and port 8080, alone.
        Files.createSymbolicLink(folder.resolve("sluice"), SluiceProcess.LAUNCHER);
        try (var service = SluiceProcess.program(folder, Map.of("SLUICE_PORT", "0"), "sh", "-c", "exec " + serve)
                .awaitListening()) {
            Files.copy(Path.of("README.md"), folder.resolve("README.md"));
            for (String name : List.of("docs", "src", "examples")) {
                Files.createSymbolicLink(folder.resolve(name), Path.of(name).toAbsolutePath());
            }
            String script =
                    String.join("\n", blocks.subList(1, blocks.size())).replace("http://127.0.0.1:8080", service.url());

            try (var terminal =
                    SluiceProcess.program(folder, Map.of("SLUICE_SERVER", service.url()), "sh", "-ec", script)) {
                assertThat(terminal.awaitExit()).as(terminal.log()).isZero();
            }

            assertThat(service.call("GET", "/jobs?state=succeeded").body()).contains("\"done\":");
            assertThat(SampleFiles.in(folder.resolve("sluice-data/local"))).isNotEmpty();
        }
    }
}
