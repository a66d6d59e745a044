package dev.sluice.pages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.concurrent.reactor.Fiber;
import dev.sluice.concurrent.reactor.Reactor;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.pages.upstream.CallOptions;
import dev.sluice.testing.OnFiber;
import dev.sluice.testing.Receiver.Answer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(OnFiber.class)
class CacheTest {
    private static final Duration FRESH = Duration.ofSeconds(30);
    private static final Duration STALE = Duration.ofMinutes(10);
    private static final CallOptions CACHED = new CallOptions(Optional.empty(), FRESH, STALE);

    @AutoClose
    private final Shop shop = new Shop(8, Set.of("cookie"), UnaryOperator.identity());

    @Test
    void anAnswerIsKeptForItsLifetime() throws InterruptedException {
        shop.has("a", "1");
        assertThat(get("a")).isEqualTo("1");
        shop.has("a", "2").age(FRESH.minusMillis(1));
        assertThat(get("a")).isEqualTo("1");

        shop.age(Duration.ofMillis(1));

        assertThat(get("a")).isEqualTo("2");
        assertThat(shop.asked()).hasSize(2);
    }

    @Test
    void aCallWithoutACacheDoesNotGetWhatAnotherKept() throws InterruptedException {
        shop.has("a", "1");
        get("a");
        shop.has("a", "2");

        assertThat(shop.compose(page -> page.get(Shop.at("a")).asText()).value())
                .isEqualTo("2");
    }

    @ParameterizedTest
    @CsvSource({"500, down", "503, busy", "429, slower", "200, <html>"})
    void aStaleAnswerStandsInWhileTheUpstreamFailsAndNoLonger(int status, String body) throws InterruptedException {
        shop.has("a", "1");
        get("a");
        shop.answers("a", Answer.status(status).body(body))
                .age(FRESH.plus(STALE).minusMillis(1));

        Composed<String> page = shop.compose(cached("a"));

        assertThat(page.value()).isEqualTo("1");
        assertThat(page.stale()).extracting(Composed.Gap::name).containsExactly("shop");
        shop.age(Duration.ofMillis(1));
        assertThatThrownBy(() -> get("a")).isInstanceOf(PageException.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {302, 401, 403, 404})
    void whatIsGoneOrForbiddenDoesNotComeBackStale(int status) throws InterruptedException {
        get("a");
        shop.answers("a", Answer.status(status)).age(FRESH);

        assertThatThrownBy(() -> get("a")).hasMessageContaining("HTTP " + status);
        shop.answers("a", Answer.status(500));
        assertThatThrownBy(() -> get("a")).hasMessageContaining("HTTP 500");
    }

    @Test
    void anUpstreamThatHangsGivesStaleAnswersAtTheDeadlineAndAtOnceToLaterPages() throws InterruptedException {
        Batch products = Batch.of(Shop.at("products?ids={keys}").withOptions(CACHED));
        Component<String> chain =
                page -> page.request(products, "7").await().get("name").asText() + page.use(cached("a"));
        shop.has("a", "1").compose(chain);
        shop.server.hold();
        shop.age(FRESH);

        var first = shop.start(chain);
        shop.server.awaitOpen(1);
        shop.age(Duration.ofSeconds(1));
        assertThat(shop.compose(page -> page.request(products, "7").await()).stale())
                .hasSize(1);
        shop.moveTimeTo(Shop.DEADLINE);

        assertThat(first.await().value()).isEqualTo("product 71");
        shop.server.awaitOpen(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Cache-Control | no-store
            Cache-Control | max-age=60, Private
            Cache-Control | private="X-Name"
            Cache-Control | no-cache
            Vary          | Accept, *
            Set-Cookie    | session=new
            """)
    void anAnswerThatIsNotForSharingIsNeitherKeptNorGivenToThoseWhoWait(String header, String value)
            throws InterruptedException {
        shop.server
                .hold()
                .script(request -> Answer.status(200).header(header, value).body("" + request.number()));
        List<Fiber<Composed<String>>> pages = waiting(5, _ -> Visitor.ANONYMOUS);

        shop.server.release();

        assertThat(valuesOf(pages)).containsExactlyInAnyOrder("1", "2", "3", "4", "5");
        assertThat(get("a")).isEqualTo("6");
        shop.server.script(_ -> Answer.status(500));
        assertThatThrownBy(() -> get("a")).hasMessageContaining("HTTP 500");
    }

    @Test
    void onlyVisitorsWithTheSameHeadersShareARequestOrAnAnswer() throws InterruptedException {
        shop.server.hold().script(request -> Answer.status(200).body("\"" + request.header("Cookie") + "\""));
        List<Fiber<Composed<String>>> pages = waiting(6, i -> withCookie("user=" + i % 2));

        shop.server.release();

        assertThat(valuesOf(pages)).containsExactly("user=0", "user=1", "user=0", "user=1", "user=0", "user=1");
        assertThat(shop.start(cached("a"), withCookie("user=1")).await().value())
                .isEqualTo("user=1");
        assertThat(shop.asked()).hasSize(2);
        assertThat(get("a")).isEqualTo("null");
    }

    @Test
    void aSharedRequestOutlivesThePageThatBeganItAndEndsWithTheLast() throws InterruptedException {
        shop.has("a", "1").server.hold();
        var first = shop.start(cached("a"));
        shop.server.awaitOpen(1);
        var second = waiting(1, _ -> Visitor.ANONYMOUS).getFirst();

        first.cancel();
        assertThatThrownBy(first::await).isInstanceOf(CancellationException.class);
        shop.server.release(1);

        assertThat(second.await().value()).isEqualTo("1");
        assertThat(shop.asked()).hasSize(1);
        var alone = shop.start(cached("b"));
        shop.server.awaitRequests(2);
        alone.cancel();
        shop.server.awaitOpen(0);
    }

    @Test
    void theCacheHoldsNoMoreBytesThanItsSize() throws InterruptedException {
        shop.server.script(_ -> Answer.status(200).body("\"" + "x".repeat(Shop.CACHE_SIZE / 5) + "\""));
        for (int i = 0; i < 20; i++) {
            get("large/" + i);
        }
        shop.server.script(_ -> Answer.status(500));

        int kept = 0;
        for (int i = 0; i < 20; i++) {
            kept += shop.compose(cached("large/" + i).orElse("gone", "")).partial() ? 0 : 1;
        }

        assertThat(kept).isBetween(1, 4);
    }

    @Test
    void aPageCountsTheAnswerToItsOwnRequestWithoutWaitingForRoomAgain() throws InterruptedException {
        String text = "x".repeat(100_000);
        shop.answers("a", Answer.status(200).header("Cache-Control", "private").body('"' + text + '"'));

        // The second page knows that the answer is not for sharing, and goes another way.
        for (int page = 0; page < 2; page++) {
            var loans = new AtomicInteger();
            var counted = new AtomicLong();
            var account = new UnlimitedMemory() {
                @Override
                public Optional<Loan> borrow(long bytes) {
                    return loans.incrementAndGet() == 1 ? super.borrow(bytes) : Optional.empty();
                }

                @Override
                public void adjust(long bytes) {
                    counted.addAndGet(bytes == text.length() + 2 ? 1 : 0);
                }
            };

            assertThat(shop.start(cached("a"), Visitor.ANONYMOUS, new PageMemory(account))
                            .await()
                            .value())
                    .isEqualTo(text);
            assertThat(counted).hasValue(1);
        }
    }

    /** Starts pages that call {@code a}, and returns once each waits for its answer. */
    private List<Fiber<Composed<String>>> waiting(int count, IntFunction<Visitor> visitors)
            throws InterruptedException {
        var parked = new CountDownLatch(count);
        Component<String> call = page -> {
            Reactor.current().orElseThrow().whenParked(parked::countDown);
            return page.use(cached("a"));
        };
        var pages = IntStream.range(0, count)
                .mapToObj(i -> shop.start(call, visitors.apply(i)))
                .toList();
        parked.await();
        return pages;
    }

    private static List<String> valuesOf(List<Fiber<Composed<String>>> pages) throws InterruptedException {
        var values = new ArrayList<String>();
        for (var page : pages) {
            values.add(page.await().value());
        }
        return values;
    }

    private String get(String target) throws InterruptedException {
        return shop.compose(cached(target)).value();
    }

    private static Component<String> cached(String target) {
        return page -> page.get(Shop.at(target).withOptions(CACHED)).asText();
    }

    static Visitor withCookie(String cookie) {
        return new Visitor() {
            @Override
            public Optional<String> header(String name) {
                return Optional.of(cookie);
            }
        };
    }
}
