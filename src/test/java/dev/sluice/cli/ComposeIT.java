package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.PostgresServer;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node with the settings that docker/compose.yaml gives it, but without Docker. */
@Tag("servers")
class ComposeIT {
    @TempDir
    Path folder;

    @Test
    void aNodeLogsInToPostgresAndUploads() throws IOException {
        Files.copy(Path.of("docker/sluice.yaml"), folder.resolve("sluice.yaml"));
        Map<String, String> files = SampleFiles.make(folder.resolve("shared"), 20);
        String urlWithoutLogin = PostgresServer.shared().newDatabase().url().replaceFirst("\\?.*", "");

        try (var store = Receiver.start()) {
            var env = Map.of(
                    "SLUICE_DATABASE_URL", urlWithoutLogin,
                    "SLUICE_DATABASE_PASSWORD", "example-password",
                    "S3_ENDPOINT", store.url(),
                    "S3_KEY", "example-key",
                    "S3_SECRET", "example-secret");
            try (var node =
                    SluiceProcess.start(folder, env, "serve", "--port", "0").awaitListening()) {
                Invocation.of(folder, "upload", "shared:", "archive:docs", "--server", node.url())
                        .exited(0);
            }
            assertThat(SampleFiles.received(store, "backups/docs/")).isEqualTo(files);
        }
    }
}
