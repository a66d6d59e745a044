package dev.sluice.pages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.concurrent.Loops;
import dev.sluice.concurrent.reactor.Fiber;
import dev.sluice.testing.OnFiber;
import dev.sluice.testing.PostgresServer;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.RunningEngine;
import dev.sluice.testing.SampleFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
@ExtendWith(OnFiber.class)
class PagesInAClusterTest {
    @Test
    void pagesOnOneNodeAndAJobOnBothShareOneLimit(@TempDir Path folder) throws Exception {
        SampleFiles.make(folder.resolve("src"), 100);
        try (var shop = Receiver.start().script(_ -> Receiver.Answer.status(200).body("{}"))) {
            String settings = PostgresServer.shared().newDatabase().settings()
                    + """

                    remotes:
                      src: { type: file, path: ../src }
                      shop: { type: http, url: "%s", max-parallel: 4 }
                    """.formatted(shop.latency(Duration.ofMillis(5)).url());
            try (var one = RunningEngine.start(folder.resolve("one"), settings);
                    var two = RunningEngine.start(folder.resolve("two"), settings)) {
                var composer = new Composer(Loops.TWO, one.application().remotes(), Duration.ofMinutes(1), 0);
                assertThat(composer.compose(page -> page.get(Shop.at("alone")), UnlimitedMemory.forPage())
                                .value())
                        .hasToString("{}");

                String job = two.create("{'from': 'src:', 'to': 'shop:'}");
                var pages = IntStream.range(0, 20)
                        .mapToObj(_ -> Fiber.start(() -> composer.compose(
                                page -> page.use(ComposerTest.fetchAll("part", 5)), UnlimitedMemory.forPage())))
                        .toList();

                for (var page : pages) {
                    assertThat(page.await().value()).hasSize(5);
                }
                assertThat(two.finish(job).files().done()).isEqualTo(100);
                assertThat(shop.peakOpen()).isBetween(2, 4);
            }
        }
    }
}
