package dev.sluice.pages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.remote.limit.RemoteStatus.State;
import dev.sluice.remote.settings.Endpoint;
import dev.sluice.testing.OnFiber;
import dev.sluice.testing.Receiver.Answer;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which refusals of a page's call are that call's alone, and which hold its remote. */
@ExtendWith(OnFiber.class)
class OptionalCallsTest {
    private static final Component<Object> OPTIONAL =
            page -> page.get(Shop.at("extra").asOptional());

    @ParameterizedTest
    @ValueSource(ints = {401, 503})
    void aRefusedOptionalCallCostsOnlyItselfAndTheLimitHolds(int status) throws InterruptedException {
        try (var shop = new Shop(4)) {
            shop.answers("extra", Answer.status(status).header("Retry-After", "60"))
                    .server
                    .hold();
            var pages = IntStream.range(0, 50)
                    .mapToObj(_ -> shop.start(page -> page.use(OPTIONAL.orElse("extra", "-"))
                            + page.get(Shop.at("a")).get("at").asText()))
                    .toList();
            shop.server.awaitOpen(4);

            shop.server.release();

            for (var page : pages) {
                assertThat(page.await().value()).isEqualTo("-a");
            }
            assertThat(stateOf(shop)).isEqualTo(State.READY);
            assertThat(shop.server.peakOpen()).isEqualTo(4);
        }
    }

    @Test
    void aRateLimitIsObeyedWhicheverCallHearsOfIt() throws InterruptedException {
        try (var shop = new Shop(4)) {
            shop.answers("extra", Answer.status(429).header("Retry-After", "60"))
                    .compose(OPTIONAL.orElse("extra", "-"));

            assertThat(stateOf(shop)).isEqualTo(State.HELD);
        }
    }

    @Test
    void oneVisitorWhoIsNotSignedInHoldsUpNoOther() {
        try (var shop = new Shop(4, Set.of("cookie"), UnaryOperator.identity())) {
            shop.answers("me", Answer.status(401));

            assertThatThrownBy(() -> shop.compose(page -> page.get(Shop.at("me"))))
                    .hasMessage("shop:me: HTTP 401");
            assertThat(stateOf(shop)).isEqualTo(State.READY);
        }
    }

    @Test
    void whatTheRemoteSaysToOneVisitorIsNotInItsStatus() {
        try (var shop = new Shop(4, Set.of("cookie"), UnaryOperator.identity())) {
            shop.answers(
                    "me",
                    Answer.status(429)
                            .header("Retry-After", "60")
                            .header("Content-Type", "text/plain")
                            .body("session=secret asks too often"));

            assertThatThrownBy(() -> shop.start(page -> page.get(Shop.at("me")), CacheTest.withCookie("session=secret"))
                            .await())
                    .hasMessage("shop:me: HTTP 429");
            assertThat(shop.remote.throttle().status().toString()).doesNotContain("secret");
        }
    }

    @ParameterizedTest
    @CsvSource({"true, READY", "false, HELD"})
    void aPasswordThatHasNeverWorkedIsNotTriedForEveryPage(boolean worked, State expected) throws InterruptedException {
        try (var shop = new Shop(
                4, Set.of(), endpoint -> Endpoint.of(endpoint.url().toString().replace("//", "//ada:secret@")))) {
            shop.answers("extra", Answer.status(401));
            if (worked) {
                shop.compose(page -> page.get(Shop.at("a")));
            }

            for (int i = 0; i < 3; i++) {
                shop.compose(OPTIONAL.orElse("extra", "-"));
            }

            assertThat(stateOf(shop)).isEqualTo(expected);
        }
    }

    private static State stateOf(Shop shop) {
        return shop.remote.throttle().status().state();
    }
}
