package dev.sluice.pages;

import static dev.sluice.pages.ComposerTest.fetch;
import static dev.sluice.pages.ComposerTest.fetchAll;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.concurrent.reactor.Fiber;
import dev.sluice.testing.OnFiber;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(OnFiber.class)
class GateSharingTest {
    @ParameterizedTest
    @ValueSource(ints = {10, 1})
    void twoHundredPagesAtOnceFillTheLimitAndNeverPassIt(int limit) throws InterruptedException {
        try (var shop = new Shop(limit)) {
            Batch products = Batch.of(Shop.at("products?ids={keys}"));
            Component<String> chain = page -> page.use(fetch(page.use(fetch("a")) + "b"));
            Component<String> batched =
                    page -> page.request(products, "7").await().get("name").asText();
            shop.server.hold();
            var pages = IntStream.range(0, 200)
                    .mapToObj(_ -> shop.start(page -> page.use(List.of(chain, batched))))
                    .toList();
            Shop.until(() -> shop.gate().waiting() >= 200 - limit);
            shop.server.awaitOpen(limit);
            shop.server.release();

            for (var page : pages) {
                assertThat(page.await().value()).containsExactly("ab", "product 7");
            }
            assertThat(shop.asked()).hasSize(600);
            assertThat(shop.server.peakOpen()).isEqualTo(limit);
        }
    }

    @Test
    void pagesTakeTurnsWithAJobsLane() throws InterruptedException {
        try (var shop = new Shop(1)) {
            Lane job = shop.gate().lane();
            shop.server.hold();
            var transfers = IntStream.range(0, 20)
                    .mapToObj(i -> Fiber.start(() -> shop.remote.exists("job/" + i, job)))
                    .toList();
            Shop.until(() -> shop.gate().waiting() == 19);
            var pages = IntStream.range(0, 20)
                    .mapToObj(i -> shop.start(fetch("page/" + i)))
                    .toList();
            Shop.until(() -> shop.gate().waiting() == 39);

            shop.server.release();
            for (int i = 0; i < 20; i++) {
                transfers.get(i).await();
                pages.get(i).await();
            }

            assertThat(shop.asked().subList(0, 20))
                    .filteredOn(target -> target.startsWith("page"))
                    .hasSizeBetween(9, 11);
        }
    }

    @Test
    void aSmallPageDoesNotWaitBehindAllOfALargeOne() throws InterruptedException {
        try (var shop = new Shop(2)) {
            shop.server.hold();
            var large = shop.start(page -> page.use(fetchAll("large", 100)));
            shop.server.awaitOpen(2);
            var small = shop.start(fetch("small"));
            Shop.until(() -> shop.gate().waiting() >= 1);

            shop.server.release(1);
            shop.server.awaitRequests(3);

            assertThat(shop.asked().getLast()).isEqualTo("small");
            shop.server.release();
            small.await();
            large.await();
        }
    }
}
