package dev.sluice.web.pages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PagesIT {
    @Test
    void aBadComponentStopsStartUpWithOneLine(@TempDir Path folder) throws IOException {
        SampleFiles.write(folder, "pages/components/user.yaml", "calls:\n  user: { get: 'shop:users/ada' }");

        try (var sluice = SluiceProcess.start(folder, Map.of(), "serve", "--port", "0")) {
            assertThat(sluice.awaitExit()).isEqualTo(2);
            assertThat(sluice.err().lines())
                    .singleElement()
                    .asString()
                    .contains("user.yaml, line 2", "no http remote named 'shop'");
        }
    }
}
