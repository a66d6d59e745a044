package dev.sluice.pages;

import static dev.sluice.pages.Shop.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.testing.OnFiber;
import dev.sluice.testing.Receiver.Answer;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(OnFiber.class)
class ComposerTest {
    @AutoClose
    private final Shop shop = new Shop(16);

    @Test
    void componentsNestAndGiveTheirValuesInOrderOrByKey() throws InterruptedException {
        var parts = new LinkedHashMap<String, Component<List<String>>>();
        parts.put("z", page -> page.use(List.of(fetch("b"), fetch("a"))));
        parts.put("y", page -> List.of(page.use(fetch("c"))));

        var composed = shop.compose(page -> page.use(parts));

        assertThat(composed.value()).containsExactly(entry("z", List.of("b", "a")), entry("y", List.of("c")));
        assertThat(composed.partial()).isFalse();
        assertThat(shop.timers.pending()).isZero();
    }

    @Test
    void requestingDoesNotWait() throws InterruptedException {
        shop.server.hold();
        var running = shop.start(page -> {
            Pending<JsonNode> first = page.request(at("a"));
            Pending<JsonNode> second = page.request(at("b"));
            return first.await().get("at").asText() + second.await().get("at").asText();
        });

        shop.server.awaitOpen(2);
        shop.server.release();

        assertThat(running.await().value()).isEqualTo("ab");
    }

    @Test
    void aChainOfThreeQuickCallsIsNotHeldUpByASlowCallBesideIt() throws InterruptedException {
        var chainEnded = new CompletableFuture<String>();
        Component<String> chain = page -> {
            String last = page.use(fetch(page.use(fetch(page.use(fetch("a")) + "b")) + "c"));
            chainEnded.complete(last);
            return last;
        };
        var running = shop.start(page -> page.use(List.of(fetch("slow"), chain)));

        Shop.until(chainEnded::isDone);

        assertThat(chainEnded).isCompletedWithValue("abc");
        shop.server.awaitRequests(4);
        assertThat(shop.server.open()).as("the slow call").isEqualTo(1);
        running.cancel();
        assertThatThrownBy(running::await).isInstanceOf(CancellationException.class);
    }

    @Test
    void identicalGetsAreMadeOnceInAPageAndAgainInTheNext() throws InterruptedException {
        Component<String> twice = page -> page.use(Collections.nCopies(5, fetch("a"))) + page.use(fetch("a"));

        shop.compose(twice);
        assertThat(shop.asked()).containsExactly("a");
        shop.compose(twice);
        assertThat(shop.asked()).containsExactly("a", "a");
    }

    @Test
    void aSharedRequestOutlivesTheDeadlineOfWhoeverAskedFirst() throws InterruptedException {
        shop.server.hold();
        var opened = new CompletableFuture<Boolean>();
        var joined = new CompletableFuture<Boolean>();
        var gaveUp = new CompletableFuture<String>();
        Component<String> hasty = page -> {
            gaveUp.complete(page.use(fetch("a").within(Duration.ofMillis(100)).orElse("hasty", "late")));
            return gaveUp.join();
        };
        Component<String> patient = page -> {
            Fibers.await(opened);
            Pending<JsonNode> answer = page.request(at("a"));
            joined.complete(true);
            return answer.await().path("at").asText();
        };
        var running = shop.start(page -> page.use(List.of(hasty, patient)));
        shop.server.awaitOpen(1);
        opened.complete(true);
        Shop.until(joined::isDone);

        shop.moveTimeTo(Duration.ofMillis(100));
        Shop.until(gaveUp::isDone);
        shop.server.release();

        assertThat(running.await().value()).containsExactly("late", "a");
        assertThat(shop.asked()).containsExactly("a");
    }

    @Test
    void aFailedComponentGivesItsFallbackAndLeavesAGap() throws InterruptedException {
        Component<String> buggy = _ -> {
            throw new IllegalStateException("password");
        };
        var composed = shop.compose(page -> page.use(
                List.of(fetch("broken?key=password").orElse("one", "-"), buggy.orElse("two", "-"), fetch("a"))));

        assertThat(composed.value()).containsExactly("-", "-", "a");
        assertThat(composed.gaps())
                .extracting(gap -> gap.name() + " " + gap.failure().getMessage())
                .containsExactlyInAnyOrder(
                        "one shop:broken: HTTP 500", "two a component threw java.lang.IllegalStateException");
    }

    @Test
    void aFailureWithoutAFallbackCancelsTheCallsBesideIt() {
        assertThat(failure(page -> page.use(List.of(fetch("slow"), fetch("none"))))
                        .kind())
                .isEqualTo(Kind.ABSENT);

        assertThat(shop.gate().active()).isZero();
        shop.server.awaitOpen(0);
    }

    @Test
    void atThePagesDeadlineItRendersWithWhatItHas() throws InterruptedException {
        var quick = new CompletableFuture<String>();
        Component<String> stuck = _ -> Fibers.await(new CompletableFuture<String>());
        var running = shop.start(page -> {
            quick.complete(page.use(fetch("a")));
            return quick.join() + page.use(List.of(fetch("slow").orElse("call", "-"), stuck.orElse("stuck", "-")));
        });
        shop.server.awaitRequests(2);

        shop.moveTimeTo(Shop.DEADLINE);

        assertThat(running.await().value()).isEqualTo("a[-, -]");
        assertThat(running.await().gaps()).allMatch(gap -> gap.failure().kind() == Kind.TIMEOUT);
        shop.server.awaitOpen(0);
    }

    @Test
    void cancellingAPageEndsItsOpenRequestsAndSendsNoneOfThoseThatWait() {
        var running = shop.start(page -> page.use(fetchAll("slow", 40)));
        shop.server.awaitOpen(16);

        running.cancel();

        shop.server.awaitOpen(0);
        Shop.until(() -> shop.gate().active() + shop.gate().waiting() == 0);
        assertThat(shop.asked()).hasSize(16);
    }

    @Test
    void aRemoteThatIsHeldCostsAPageASecondAndNotItsDeadline() throws InterruptedException {
        shop.answers("a", Answer.status(503).header("Retry-After", "60"));
        assertThat(failure(fetch("a"))).hasMessageContaining("503");

        var running = shop.start(fetch("b").orElse("b", "-"));
        Shop.until(() -> shop.gate().waiting() == 1);
        shop.moveTimeTo(Requests.TIMEOUT);

        assertThat(running.await().gaps().getFirst().failure()).hasMessageContaining("the remote is held");
        assertThat(shop.asked()).containsExactly("a");
    }

    @Test
    void anAnswerThatIsTooLongOrNotJsonFailsItsCall() {
        shop.has("long", "'" + "x".repeat(PageLimits.ANSWER_BYTES) + "'").has("html", "<p>Sign in");
        shop.answers("moved", Answer.status(302).header("Location", "/login"));

        assertThat(failure(fetch("long"))).hasMessageContaining("longer than 2097152 bytes");
        assertThat(failure(fetch("html"))).hasMessage("shop:html: the answer is not JSON");
        assertThat(failure(fetch("moved"))).hasMessage("shop:moved: HTTP 302");
        assertThat(shop.asked()).doesNotContain("login");
    }

    @Test
    void theAnswersOfOnePageAreBoundedTogether() {
        String large = "'" + "x".repeat(PageLimits.ANSWER_BYTES - 2) + "'";
        IntStream.range(0, 17).forEach(i -> shop.has("large/" + i, large));

        assertThat(failure(page -> page.use(fetchAll("large", 17))))
                .hasMessageContaining("the page's answers are over");
    }

    @Test
    void nestingAndTheNumberOfStepsAreBounded() {
        record Endless() implements Component<String> {
            @Override
            public String render(Page page) throws InterruptedException {
                return page.use(this);
            }
        }
        Component<String> greedy = page -> {
            while (true) {
                var _ = page.get(at("a"));
            }
        };

        assertThat(failure(new Endless()))
                .hasMessage("components nest over 32 deep; one that includes itself needs a condition that ends it");
        assertThat(failure(greedy)).hasMessageContaining("over 10000 components and requests");
    }

    @Test
    void aPageBeyondTheThousandthIsRefusedAtOnce() throws InterruptedException {
        var go = new CompletableFuture<String>();
        var open = IntStream.range(0, PageLimits.OPEN_PAGES)
                .mapToObj(_ -> shop.start(_ -> Fibers.await(go.copy())))
                .toList();
        Shop.until(() -> shop.timers.pending() == PageLimits.OPEN_PAGES);

        assertThat(failure(_ -> "").kind()).isEqualTo(Kind.BUSY);

        go.complete("");
        for (var page : open) {
            page.await();
        }
        assertThat(shop.compose(_ -> "room").value()).isEqualTo("room");
    }

    static Component<String> fetch(String target) {
        return page -> page.get(at(target)).path("at").asText();
    }

    static List<Component<String>> fetchAll(String folder, int count) {
        return IntStream.range(0, count).mapToObj(i -> fetch(folder + "/" + i)).toList();
    }

    private PageException failure(Component<?> page) {
        return catchThrowableOfType(PageException.class, () -> shop.compose(page));
    }
}
