package dev.sluice.web.pages;

import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.nullValue;

import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.TestService;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import io.restassured.RestAssured;
import io.restassured.response.ValidatableResponse;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
@TestProfile(PagesService.class)
class PagesResourceTest {
    @Inject
    TestService service;

    private Receiver shop;

    @BeforeEach
    void writeSite() throws IOException {
        write("team.html", "{#component user name='ada' /} {#component user name=query.guest}away{/component}");
        write("components/user.yaml", "{params: [name], calls: {user: {get: 'shop:users/{name}'}}}");
        write("components/user.html", "<b>{user.name}</b>");
        write("components/hasty.yaml", "{timeout: 50ms, calls: {user: {get: 'shop:users/slow'}}}");
        shop = service.receiver().script(request -> switch (request.path().replace("shop/users/", "")) {
            case "slow" -> Answer.neverAnswer();
            case "broken" -> Answer.status(500);
            case "none" -> Answer.status(404);
            case String name -> Answer.status(200).body("{\"name\": \"" + name + "\"}");
        });
    }

    @Test
    void aPageIsHtmlInWhichTheQueryStaysText() {
        get("/pages/team?guest=%3Ci%3E;%C3%A9/x%3F")
                .statusCode(200)
                .contentType("text/html;charset=UTF-8")
                .header(Pages.PARTIAL, nullValue())
                .body(equalTo("<b>ada</b> <b>&lt;i&gt;;é/x?</b>"));

        assertThat(shop.requests()).anyMatch(it -> it.target().equals("/shop/users/%3Ci%3E%3B%C3%A9%2Fx%3F"));
    }

    @ParameterizedTest
    @CsvSource({"?guest=broken", "?guest=..", "?other"})
    void aPartialPageSaysSoAndIsNotToBeCached(String query) {
        get("/pages/team" + query)
                .statusCode(200)
                .header(Pages.PARTIAL, "user")
                .header("Cache-Control", "no-store")
                .body(equalTo("<b>ada</b> away"));
    }

    @Test
    void aComponentIsJson() {
        get("/components/user?name=ada")
                .statusCode(200)
                .contentType("application/json")
                .body(equalTo("{\"user\":{\"name\":\"ada\"}}"));
    }

    @ParameterizedTest
    @CsvSource({
        "/components/user, 400, invalid-request, 'name'",
        "/components/user?name=%2E%2E, 400, invalid-request, {name}",
        "/components/user?name=none, 404, not-found, HTTP 404",
        "/components/user?name=broken, 502, upstream-failed, HTTP 500",
        "/components/hasty, 504, upstream-timeout, 50 ms",
        "/components/absent, 404, not-found, pages folder",
        "/pages/absent, 404, not-found, pages folder",
        "/pages/components/user, 404, not-found, pages folder",
        "/pages/..%2Fsluice.yaml, 404, not-found, pages folder"
    })
    void aFailureIsAProblem(String path, int status, String code, String detail) {
        get(path).statusCode(status).body("code", equalTo(code)).body("detail", containsString(detail));
    }

    @Test
    void aClientThatLeavesCancelsTheCalls() throws IOException {
        try (var client = new Socket(InetAddress.getLoopbackAddress(), RestAssured.port)) {
            int before = shop.requests().size();
            client.getOutputStream()
                    .write("GET /pages/team?guest=slow HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
            shop.awaitRequests(before + 2);
            shop.awaitOpen(1);
        }

        shop.awaitOpen(0);
    }

    @Test
    void editsShowWithoutARestartAndABadOneIsNamed() throws IOException {
        write("shop/news.html", "one");
        get("/pages/shop/news").body(equalTo("one"));

        write("shop/news.html", "{#component absent /}");
        get("/pages/shop/news").statusCode(500).body("detail", containsString("news.html, line 1"));

        write("shop/news.html", "two");
        get("/pages/shop/news").body(equalTo("two"));
    }

    private void write(String name, String text) throws IOException {
        SampleFiles.write(service.folder(), "pages/" + name, text);
    }

    private static ValidatableResponse get(String path) {
        return given().urlEncodingEnabled(false).get(path).then();
    }
}
