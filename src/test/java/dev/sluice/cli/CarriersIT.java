package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledIfSystemProperty(named = "native.image.path", matches = ".+", disabledReason = "jcmd needs a JVM")
class CarriersIT {
    @ParameterizedTest
    @CsvSource({
        "-XX:ActiveProcessorCount=2, 16",
        "-XX:ActiveProcessorCount=24, 24",
        "-Djdk.virtualThreadScheduler.parallelism=3, 3"
    })
    void fibersHaveSixteenCarriersUnlessTheMachineOrTheUserSaysOtherwise(
            String option, int carriers, @TempDir Path folder) throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        var env = Map.of("SLUICE_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Dsluice.adapt-carriers=false " + option);

        try (var sluice = SluiceProcess.serve(folder, "data-dir: data", env);
                var asking =
                        SluiceProcess.program(folder, Map.of(), jcmd, "" + sluice.pid(), "Thread.vthread_scheduler")) {
            assertThat(asking.awaitExit()).isZero();
            assertThat(asking.out()).contains("parallelism = " + carriers + ",");
        }
    }
}
