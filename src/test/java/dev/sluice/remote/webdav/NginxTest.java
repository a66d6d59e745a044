package dev.sluice.remote.webdav;

import static dev.sluice.remote.Bench.delivered;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.Bench;
import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.testing.Nginx;
import dev.sluice.testing.OnFiber;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** nginx's own WebDAV module, which has no PROPFIND, and answers a PUT into a missing folder with 500. */
@Tag("servers")
@ExtendWith(OnFiber.class)
class NginxTest {
    private static final String DAV = "dav_methods PUT MKCOL;";

    @TempDir
    Path folder;

    @Test
    void foldersAreMadeBelowARootThatIsThere() throws Exception {
        try (var nginx = Nginx.start(folder, DAV);
                var bench = open(nginx.url())) {
            Path file = bench.file(100);

            assertThat(bench.put("a/b/c", file)).isEqualTo(delivered(file));
            assertThat(nginx.root().resolve("a/b/c")).hasSameBinaryContentAs(file);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"f", "a/b/f"})
    void aMissingRootIsMadeAndMadeAgainWhenItVanishes(String prefix) throws Exception {
        try (var nginx = Nginx.start(folder, DAV);
                var bench = open(nginx.url() + "/not/there")) {
            Bench.assertAllOk(bench.putMany(prefix, 5));
            Files.move(nginx.root().resolve("not"), nginx.root().resolve("moved"));
            Bench.assertAllOk(bench.putMany(prefix, 5));

            for (int i = 0; i < 5; i++) {
                assertThat(nginx.root().resolve("moved/there/" + prefix + i)).hasSize(100);
                assertThat(nginx.root().resolve("not/there/" + prefix + i)).hasSize(100);
            }
        }
    }

    @Test
    void theCheckSaysThatItCannotLook() throws Exception {
        try (var nginx = Nginx.start(folder, DAV);
                var bench = open(nginx.url())) {
            assertThat(bench.remote.check(bench.lane).orThrow()).contains("nginx", "PROPFIND");
        }
    }

    private Bench open(String url) {
        return new Bench(
                new WebDavSettings("dav", Endpoint.of(url), WebDavSettings.DEFAULT_CHUNK_SIZE, RemoteLimits.DEFAULT),
                folder);
    }
}
