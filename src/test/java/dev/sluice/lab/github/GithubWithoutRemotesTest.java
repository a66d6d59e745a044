package dev.sluice.lab.github;

import static io.restassured.RestAssured.get;
import static org.hamcrest.Matchers.containsString;

import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;

@QuarkusTest
class GithubWithoutRemotesTest {
    @Test
    void itSaysWhichRemotesItNeeds() {
        get("/api/v1/lab/github?users=a")
                .then()
                .statusCode(400)
                .body("detail", containsString("github-api and github-raw"));
    }
}
