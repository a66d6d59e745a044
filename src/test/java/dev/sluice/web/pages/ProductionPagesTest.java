package dev.sluice.web.pages;

import static dev.sluice.web.Caller.api;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.engine.job.Code;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.TestService;
import dev.sluice.web.Caller;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a public site needs of the service, as its visitors and its upstream see it. */
@QuarkusTest
@TestProfile(PagesService.class)
class ProductionPagesTest {
    private static final String BROWSER = "text/html,application/xhtml+xml,*/*;q=0.8";

    @Inject
    TestService service;

    private Receiver upstream;
    private int earlierRequests;

    @BeforeEach
    void writeSite() throws IOException {
        write("components/me.yaml", "calls: {me: {get: 'members:me', cache: 1h}}");
        write("components/me.html", "{me.cookie} {me.language}");
        write("components/news.yaml", "calls: {news: {get: 'members:news', cache: 1h, pass-headers: []}}");
        write("components/news.html", "{news.path} {news.cookie}");
        write("components/item.yaml", "{required: true, params: [id], calls: {item: {get: 'shop:items/{id}'}}}");
        write("components/item.html", "{item.path} {item.cookie}");
        write("components/extra.yaml", "calls: {extra: {get: 'shop:broken'}}");
        write("components/extra.html", "");
        write("item/[id].html", "{#component item id=path.id /}");
        write("streamed/[id].html", "top{#flush /}{#component item id=path.id /}{#component extra /}");
        upstream = service.receiver().script(request -> switch (request.path().replaceFirst(".*/", "")) {
            case "none" -> Answer.status(404);
            case "broken" -> Answer.status(500);
            case "slow" -> Answer.neverAnswer();
            default ->
                Answer.status(200)
                        .body("{\"path\": \"%s\", \"cookie\": \"%s\", \"language\": \"%s\"}"
                                .formatted(
                                        request.path(), request.header("Cookie"), request.header("Accept-Language")));
        });
        earlierRequests = upstream.requests().size();
    }

    @AfterEach
    void release() {
        upstream.release();
    }

    @Test
    void twoUsersGetTheirOwnPageThroughOneUpstreamWithTheCacheOn() throws IOException {
        write("own.html", "{#component me /}; {#component item id=1 /}");
        Caller ada = api().with("Cookie", "sluice-session=1.a; user=ada")
                .with("Accept-Language", "en")
                .with("X-Other", "1");
        Caller bob = api().with("Cookie", "user=bob");

        for (int round = 0; round < 3; round++) {
            assertThat(ada.get("/pages/own").body()).isEqualTo("user=ada en; shop/items/1 null");
            assertThat(bob.get("/pages/own").body()).isEqualTo("user=bob null; shop/items/1 null");
        }

        assertThat(asked()).filteredOn("members/me"::equals).hasSize(2);
        assertThat(upstream.requests()).allMatch(request -> request.header("X-Other") == null);
        assertThat(ada.get("/pages/own").header("Cache-Control")).isEqualTo("no-store");
    }

    @Test
    void twoHundredPagesAtOnceMakeOneRequestForASharedCall() throws IOException {
        write("front.html", "{#flush /}{#component news /}");
        upstream.hold();

        // An answer's head has come when its page is under way, and none can end yet.
        List<HttpResponse<InputStream>> pages =
                IntStream.range(0, 200)
                        .mapToObj(i -> open(api().with("Cookie", "user=" + i), "/pages/front"))
                        .toList()
                        .stream()
                        .map(CompletableFuture::join)
                        .toList();
        upstream.release();

        assertThat(pages).allSatisfy(page -> assertThat(page.body()).hasContent("members/news null"));
        assertThat(asked()).containsExactly("members/news");
    }

    @Test
    void aPagesFirstBytesArriveBeforeItsUpstreamHasAnswered() throws IOException {
        upstream.hold();

        HttpResponse<InputStream> page = open(api(), "/pages/streamed/1").join();

        assertThat(page.body().readNBytes(3)).asString(UTF_8).isEqualTo("top");
        assertThat(page.headers().map())
                .containsEntry("content-type", List.of("text/html;charset=UTF-8"))
                .containsEntry("cache-control", List.of("no-store"));
        upstream.awaitOpen(2);
        upstream.release();
        assertThat(page.body()).hasContent("shop/items/1 null");
    }

    @Test
    void aClientThatLeavesAStreamedPageCancelsItsCalls() throws IOException {
        try (Socket client = api().connect("GET /pages/streamed/slow HTTP/1.1\nHost: localhost\n\n")) {
            assertThat(client.getInputStream().read()).isEqualTo('H');
            upstream.awaitRequests(earlierRequests + 2);
        }
        upstream.awaitOpen(0);
    }

    @Test
    void aRequiredComponentThatFailsAfterAFlushBreaksThePageOff() throws IOException {
        upstream.hold();
        InputStream body = open(api(), "/pages/streamed/none").join().body();
        assertThat(body.readNBytes(3)).asString(UTF_8).isEqualTo("top");

        upstream.release();

        assertThatThrownBy(body::readAllBytes).isInstanceOf(IOException.class);
    }

    @Test
    void whatAStreamedPageLacksIsInATrailerOrForAnOldClientInAHeader() throws IOException {
        assertThat(exchange("HTTP/1.1\nTE: trailers\nConnection: close"))
                .endsWith("0\r\nSluice-Partial: extra\r\n\r\n");
        assertThat(exchange("HTTP/1.0")).contains("Sluice-Partial: extra").endsWith("\r\n\r\ntopshop/items/1 null");
    }

    @Test
    void aRequiredComponentsFailureIsThePagesAndABrowserIsShownAPageForIt() throws IOException {
        api().get("/pages/item/none").problem(Code.NOT_FOUND);
        api().get("/pages/item/broken").problem(Code.UPSTREAM_FAILED);
        Caller browser = api().with("Accept", BROWSER);
        assertThat(browser.get("/pages/item/none").expect(404).body()).contains("<h1>404 Not Found</h1>");

        write("_error.html", "{#if error.status == 404}No such thing{#else}{#component item id='none' /}{/if}");

        assertThat(browser.get("/pages/absent").expect(404).body()).isEqualTo("No such thing");
        browser.get("/pages/item/broken").problem(Code.UPSTREAM_FAILED);
    }

    @Test
    void noProxyMayKeepOneVisitorsFailure() {
        for (String accept : List.of("*/*", BROWSER)) {
            for (String path : List.of("/pages/item/none", "/components/item?id=none")) {
                assertThat(api().with("Accept", accept)
                                .get(path)
                                .expect(404)
                                .headers()
                                .allValues("Cache-Control"))
                        .containsExactly("no-store");
            }
        }
    }

    @Test
    void foldersHaveAnIndexAndPathsHaveParameters() throws IOException {
        write("index.html", "home");
        write("item/index.html", "items");

        assertThat(Stream.of("", "/", "/item", "/item/", "/item/a%2Fb;%3Cc")
                        .map(path -> api().get("/pages" + path).body()))
                .containsExactly("home", "home", "items", "items", "shop/items/a/b;&lt;c null");
        assertThat(api().get("/pages").headers().map()).doesNotContainKeys("cache-control", "content-security-policy");
    }

    private static String exchange(String versionAndHeaders) throws IOException {
        try (Socket client = api().connect("GET /pages/streamed/1 " + versionAndHeaders + "\nHost: localhost\n\n")) {
            return new String(client.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private static CompletableFuture<HttpResponse<InputStream>> open(Caller caller, String path) {
        return caller.start("GET", path, BodyPublishers.noBody(), BodyHandlers.ofInputStream());
    }

    private List<String> asked() {
        return upstream.requests().stream()
                .skip(earlierRequests)
                .map(Receiver.Request::path)
                .toList();
    }

    private void write(String name, String text) throws IOException {
        SampleFiles.write(service.folder(), "pages/" + name, text);
    }
}
