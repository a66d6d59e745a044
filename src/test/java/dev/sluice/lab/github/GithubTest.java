package dev.sluice.lab.github;

import static io.restassured.RestAssured.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;

import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.TestService;
import dev.sluice.web.pages.Pages;
import dev.sluice.web.pages.PagesService;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import io.restassured.response.Response;
import jakarta.inject.Inject;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
@TestProfile(PagesService.class)
class GithubTest {
    private static final String ROUTE = "/api/v1/lab/github";

    @Inject
    TestService service;

    private Receiver github;

    @BeforeEach
    void standIn() {
        github = service.receiver()
                .script(request -> GithubStandIn.answer("/" + request.path())
                        .map(json -> Answer.status(200).body(json))
                        .orElse(Answer.status(404)));
        github.awaitOpen(0);
        github.resetPeaks();
    }

    @AfterEach
    void release() {
        github.release();
    }

    /** A wait ends only when the test answers, so the page can take no fewer; and it ends, so it takes no more. */
    @ParameterizedTest
    @CsvSource({"cooperative, 2, 4", "blocking, 8, 1"})
    void fourComponentsOfTwoDependentCallsMakeEightRequestsInSoManyWaits(String mode, int waits, int perWait)
            throws Exception {
        int before = github.hold().requests().size();
        var page = CompletableFuture.supplyAsync(
                () -> get(ROUTE + "?users=a,b,c,d&mode=" + mode).asString(), Thread::startVirtualThread);

        for (int wait = 1; wait <= waits; wait++) {
            github.awaitRequests(before + wait * perWait);
            assertThat(github.requests()).hasSize(before + wait * perWait);
            assertThat(page).isNotDone();
            github.release(perWait);
        }

        assertThat(page.get(1, TimeUnit.MINUTES))
                .containsSubsequence("a/package", "b/package", "c/package", "d/package");
        assertThat(github.requests()).hasSize(before + 8);
        assertThat(github.peakOpen()).isEqualTo(perWait);
    }

    @Test
    void eachUserGetsALineWhateverBecomesOfTheOthers() {
        Response page = get(ROUTE + "?users=plain,quiet,nobody,red");

        assertThat(page.asString())
                .containsSubsequence(
                        "the repository plain/project",
                        "has no public activity",
                        "could not be looked up",
                        "the package red/package");
        assertThat(page.header(Pages.PARTIAL)).isEqualTo("nobody");
    }

    @Test
    void aPackagesNameStaysText() {
        github.script(_ -> Answer.status(200).body("{\"name\": \"<script>\", \"0\": {\"repo\": {\"name\": \"a/b\"}}}"));

        assertThat(get(ROUTE + "?users=a").asString()).contains("the package &lt;script&gt;");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mode=blocking                           | users
            users=a/b                               | users
            users=a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q | users
            users=a&mode=fast                       | mode
            """)
    void badInputIsNamed(String query, String name) {
        get(ROUTE + "?" + query).then().statusCode(400).body("detail", containsString(name));
    }
}
