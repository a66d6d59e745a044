package dev.sluice.remote.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.EngineProcess;
import dev.sluice.testing.RunningEngine;
import dev.sluice.testing.SampleFiles;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class KilledWriteTest {
    private static final String JOB = "{'from': 'src:', 'to': 'out:'}";
    private static final String SETTINGS = """
            remotes:
              src: {type: file, path: src}
              out: {type: file, path: out, writable: true, max-bytes-per-second: %s}
            """;

    @Test
    void aKillInTheMiddleOfAWriteLeavesTheOldFileAndTheNextRunLeavesOnlyTheNew(@TempDir Path folder) throws Exception {
        String fresh = SampleFiles.write(folder, "src/a", "new ".repeat(1_000_000));
        String old = SampleFiles.write(folder, "out/a", "old");
        File out = folder.resolve("out").toFile();

        try (var killed = new EngineProcess(folder, SETTINGS.formatted("50K"), JOB)) {
            killed.await(() -> Stream.of(out.listFiles()).anyMatch(file -> file.length() > 3));
        }
        assertThat(SampleFiles.in(out.toPath())).hasSize(2).containsEntry("a", old);

        try (var sluice = RunningEngine.start(folder, SETTINGS.formatted("0"))) {
            sluice.finish(sluice.jobs().list(null, 1, null).items().getFirst().id());
        }
        assertThat(SampleFiles.in(out.toPath())).isEqualTo(Map.of("a", fresh));
    }
}
