package dev.sluice.web.api;

import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;

import dev.sluice.testing.TestService;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import org.junit.jupiter.api.Test;

@QuarkusTest
class TourTest {
    @Inject
    TestService service;

    @Test
    void aJobTakesFilesUntilItIsClosed() {
        String job = given().contentType("application/json")
                .body("{\"to\": \"local:tour\", \"from\": null}")
                .post("/api/v1/jobs")
                .then()
                .statusCode(201)
                .extract()
                .header("Location");
        given().body("one".getBytes(UTF_8)).put(job + "/files/a/b.txt").then().statusCode(202);
        given().multiPart("file", "c.txt", "two".getBytes(UTF_8))
                .post(job + "/files")
                .then()
                .statusCode(202);
        given().post(job + "/done-adding").then().statusCode(200);
        given().get(job + "?wait=30s").then().body("state", equalTo("succeeded"));
        given().get(job + "/files").then().body("items[0].key", equalTo("a/b.txt"));
        given().accept("text/csv").get(job + "/files").then().body(containsString("c.txt,done"));
        given().get(job + "/events").then().body(containsString("succeeded"));
        given().get("/api/v1/remotes/local").then().body("type", equalTo("file"));
        given().get("/q/metrics").then().body(containsString("sluice_queue_files"));
        assertThat(service.folder().resolve("local/tour/a/b.txt")).hasContent("one");
    }

    @Test
    void oneCallSendsOneFile() {
        given().body("one".getBytes(UTF_8))
                .put("/api/v1/remotes/local/files/alone.txt?wait=30s")
                .then()
                .statusCode(202)
                .body("state", equalTo("succeeded"));
    }

    @Test
    void anUnknownFieldIsNamed() {
        given().contentType("application/json")
                .body("{\"to\": \"local:tour\", \"form\": 1}")
                .post("/api/v1/jobs")
                .then()
                .statusCode(400)
                .body("detail", containsString("'form'"));
    }
}
