package dev.sluice.web.dashboard;

import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Cookie;
import org.openqa.selenium.Keys;

/** The pages of examples/shop behind a token, in a real browser. */
@Tag("servers")
class ShopIT {
    private static final String TOKEN = "a-token-for-the-shop";
    private static final Path EXAMPLE = Path.of("examples/shop").toAbsolutePath();

    /** Reports what a page's script can learn through the dashboard's session, and tries to make a job with it. */
    private static final String SCRIPT = """
            <p id="read"></p>
            <script>{|
              const ask = (url, options) => fetch(url, { credentials: "include", ...options }).then((it) => it.status);
              const post = { method: "POST", mode: "no-cors", body: '{"to": "shop:"}' };
              const peek = async () => opener.document.title;
              Promise.allSettled([ask("/api/v1/jobs"), peek(), ask("/api/v1/jobs", post)]).then(([jobs, dashboard]) => {
                document.getElementById("read").textContent = `jobs ${jobs.status}, dashboard ${dashboard.status}`;
              });
            |}</script>
            """;

    @TempDir
    static Path folder;

    private static Receiver api;
    private static SluiceProcess service;
    private static Browser browser;

    @BeforeAll
    static void start() throws IOException {
        try (Stream<Path> files = Files.walk(EXAMPLE.resolve("pages"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                SampleFiles.write(folder, EXAMPLE.relativize(file).toString(), Files.readString(file));
            }
        }
        SampleFiles.write(folder, "pages/script.html", SCRIPT);
        api = Receiver.start().script(ShopIT::answer);
        service = SluiceProcess.serve(folder, """
                token: %s
                pages: { locale: en-GB }
                remotes:
                  shop: { type: http, url: "%s", pass-headers: [Cookie, Authorization] }
                """.formatted(TOKEN, api.url()));
        browser = new Browser(folder);
    }

    @AfterAll
    static void stop() {
        browser.close();
        service.close();
        api.close();
    }

    @BeforeEach
    void signOut() {
        browser.driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
    }

    @Test
    void aVisitorIsLedToSignInAndBackAndKeepsNoPageAfterSigningOut() {
        browser.open(service.url() + "/pages/team?guest=bob#top");
        browser.resize(360, 740);
        browser.sees("h1", "Sign in");
        browser.driver.manage().addCookie(new Cookie("user", "ada"));
        browser.fill("token", TOKEN + Keys.ENTER);
        browser.sees("body", "Hello, Ada", "Bob", "Kettle at £29.00");
        assertThat(browser.driver.getCurrentUrl()).endsWith("/pages/team?guest=bob#top");

        browser.click("header", "Shop");
        browser.sees("main", "Salt & pepper", "£2.20", "20% off until 31 January 2027");
        assertThat(browser.driver.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
                .isEqualTo(true);
        browser.click("main", "Tea");
        browser.sees("main", "£4.50", "On sale since 1 March 2026");
        assertThat(browser.driver.executeScript("return document.referrer"))
                .as("no detour by the dashboard")
                .asString()
                .doesNotContain("next=");

        browser.driver.get(service.url());
        browser.click("header", "Sign out");
        browser.sees("h1", "Sign in");
        browser.driver.navigate().back();
        browser.eventually(() -> assertThat(browser.driver.getCurrentUrl()).endsWith("/?next=%2Fpages%2Fproduct%2F11"));
        browser.sees("h1", "Sign in");
        assertThat(api.requests())
                .allMatch(request -> !String.valueOf(request.header("Cookie")).contains("sluice"));
    }

    @Test
    void aPagesScriptCannotUseTheDashboardsSessionAndALinkLeadsOnlyToPages() {
        browser.open(service.url() + "/?next=/pages/../api/v1/jobs");
        browser.fill("token", TOKEN + Keys.ENTER);
        browser.sees("h1", "Jobs");
        String dashboard = browser.driver.getWindowHandle();

        browser.driver.executeScript("open('/pages/script')");

        await().until(() -> browser.driver.getWindowHandles().size() == 2);
        browser.driver.getWindowHandles().stream()
                .filter(window -> !window.equals(dashboard))
                .forEach(browser.driver.switchTo()::window);
        assertThat(await().pollInSameThread()
                        .until(() -> String.join("", browser.texts("#read")), text -> !text.isEmpty()))
                .isEqualTo("jobs rejected, dashboard rejected");
        assertThat(browser.complaints()).anyMatch(complaint -> complaint.contains("CORS"));
        browser.driver.close();
        browser.driver.switchTo().window(dashboard);
        assertThat(withToken().get("/api/v1/jobs").jsonPath().getList("items")).isEmpty();
    }

    @Test
    void thePageSessionOpensPagesAndNothingElse() {
        String session = withToken().post("/dashboard/session").cookie("sluice-session");
        String forPages = stranger()
                .cookie("sluice-session", session)
                .get("/dashboard/session")
                .cookie("sluice-pages");
        assertThat(stranger()
                        .cookie("sluice-session", session)
                        .get("/pages/team")
                        .cookies())
                .as("what a page that arrives after signing out would leave")
                .isEmpty();

        stranger()
                .cookie("sluice-pages", forPages)
                .get("/pages/team")
                .then()
                .statusCode(200)
                .header("Cache-Control", "no-store");
        stranger().cookie("sluice-pages", forPages).get("/api/v1/jobs").then().statusCode(401);
        stranger().cookie("sluice-session", forPages).get("/api/v1/jobs").then().statusCode(401);
    }

    @Test
    void theTokenIsNotPassedOn() {
        withToken().get("/pages/product/99").then().statusCode(404);

        assertThat(api.requests()).isNotEmpty().allMatch(request -> request.header("Authorization") == null);
    }

    private static Answer answer(Receiver.Request request) {
        boolean isAda = request.path().equals("me.json") && "user=ada".equals(request.header("Cookie"));
        try {
            return Answer.status(200)
                    .body(Files.readString(EXAMPLE.resolve("api").resolve(isAda ? "users/ada.json" : request.path())));
        } catch (IOException _) {
            return Answer.status(404);
        }
    }

    private static RequestSpecification stranger() {
        return given().baseUri(service.url());
    }

    private static RequestSpecification withToken() {
        return stranger().header("Authorization", "Bearer " + TOKEN);
    }
}
