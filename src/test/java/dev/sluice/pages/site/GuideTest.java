package dev.sluice.pages.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.app.settings.SettingsFile;
import dev.sluice.pages.Shop;
import dev.sluice.testing.OnFiber;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SampleFiles;
import dev.sluice.web.pages.PageFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Keeps docs/pages.md and examples/shop true. */
@ExtendWith(OnFiber.class)
class GuideTest {
    private static final Pattern FILE = Pattern.compile("(?s)cat > (\\S+) <<'EOF'\n(.*?\n)EOF|echo '([^']*)' > (\\S+)");

    @AutoClose
    private final Shop shop = new Shop(4);

    @Test
    void theGuidesFilesGiveWhatTheGuideShows(@TempDir Path folder) throws Exception {
        String guide = Files.readString(Path.of("docs/pages.md"));
        for (MatchResult file : FILE.matcher(guide).results().toList()) {
            int name = file.group(1) != null ? 1 : 4;
            SampleFiles.write(folder, file.group(name), file.group(name == 1 ? 2 : 3));
        }
        Site site = open(folder);

        String page = shop.compose(site.page("team", Map.of("guest", "bob"))).value();
        var json = shop.compose(site.data("profile", Map.of("name", "bob"))).value();

        assertThat(guide).contains("guest=bob'\n" + page.replaceAll("\n+", "\n") + "$", "name=bob'\n" + json + "\n```");
    }

    @Test
    void theExampleShowsItsProductsAndItsFallback() throws Exception {
        Site site = open(Path.of("examples/shop"));

        assertThat(shop.compose(site.page("team", Map.of("guest", "nobody"))).value())
                .containsSubsequence(
                        "<title>Team", "Ada", "2 × Tea at £4.50", "1 × Salt &amp; pepper", "no profile for nobody");
        assertThat(shop.asked()).containsOnlyOnce("products.json?ids=11,12").hasSize(5);
    }

    /** Serves the folder's {@code api} as a plain file server would. */
    private Site open(Path folder) {
        shop.server.script(request -> {
            try {
                return Answer.status(200)
                        .body(Files.readString(folder.resolve("api").resolve(request.path())));
            } catch (IOException _) {
                return Answer.status(404);
            }
        });
        return PageFiles.read(SettingsFile.load(Optional.of(folder.resolve("sluice.yaml")), Map.of(), Map.of()));
    }
}
