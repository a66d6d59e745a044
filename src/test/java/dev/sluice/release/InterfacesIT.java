package dev.sluice.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.app.settings.SettingsFile;
import dev.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** This build offers all that each release did. japicmp, in pom.xml, says the same of the toolkit. */
@ParameterizedClass(name = "{0}")
@MethodSource("dev.sluice.release.Release#all")
class InterfacesIT {
    private final Release release;

    @TempDir
    Path folder;

    InterfacesIT(Release release) {
        this.release = release;
    }

    @Test
    void theOpenApiDocumentBreaksNoClient() throws IOException {
        JsonNode released = Api.JSON.readTree(release.file("openapi.json").toFile());

        try (var service = SluiceProcess.serve(folder, "port: 0")) {
            assertThat(OpenApiComparison.breaks(released, new Api(service.url()).openApi()))
                    .isEmpty();
        }
    }

    @Test
    void everyCommandAndFlagIsStillThere() throws IOException {
        assertThat(Interfaces.flags(SluiceProcess.LAUNCHER, folder))
                .containsAll(Files.readAllLines(release.file("flags.txt")))
                .contains("sluice serve --port VALUE");
    }

    @Test
    void everySettingIsStillAccepted() throws IOException {
        Path file = Files.copy(release.file("every-setting.yaml"), folder.resolve("sluice.yaml"));
        Files.writeString(folder.resolve("any.pem"), "-----BEGIN CERTIFICATE-----\n-----BEGIN PRIVATE KEY-----\n");

        assertThatNoException().isThrownBy(() -> SettingsFile.load(Optional.of(file), Map.of(), Map.of()));
    }

    /** Flyway compares checksums only on a start that has something to migrate. */
    @Test
    void noReleasedMigrationHasBeenEdited() throws IOException {
        assertThat(Interfaces.migrations(Path.of("")))
                .containsAll(Files.readAllLines(release.file("migrations.sha256")));
    }
}
