package dev.sluice.cli;

import static io.restassured.RestAssured.given;
import static io.restassured.RestAssured.when;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.startsWith;

import dev.sluice.cli.run.StateFolder;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.SampleFiles;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import io.quarkus.test.common.WithTestResource;
import io.quarkus.test.junit.QuarkusIntegrationTest;
import io.restassured.http.ContentType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Touches each library that leans on reflection or resources, in whichever artifact was built: the jar or the binary. */
@QuarkusIntegrationTest
@WithTestResource(PackageIT.Surroundings.class)
class PackageIT {
    private static Path folder;
    private static Receiver receiver;

    /** A folder and a server, and the settings that make them the service's. */
    public static class Surroundings implements QuarkusTestResourceLifecycleManager {
        @Override
        public Map<String, String> start() {
            receiver = Receiver.start();
            try {
                folder = Files.createTempDirectory("sluice-package");
                SampleFiles.write(folder, "source/é 😀.txt", "text");
                SampleFiles.write(folder, "pages/hello.html", "Hello {query.name}");
                SampleFiles.write(folder, "sluice.yaml", """
                        sluice:
                          remotes:
                            disk: {type: file, path: ., writable: true}
                            archive: {type: s3, endpoint: "%s", bucket: backups, access-key: key, secret-key: secret}
                        """.formatted(receiver.url()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return Map.of("sluice.test.config", folder.resolve("sluice.yaml").toString());
        }

        @Override
        public void stop() {
            receiver.close();
            try {
                StateFolder.delete(folder);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Test
    void aBodyIsQueuedAndDelivered() {
        given().body("body".getBytes(UTF_8))
                .put("/api/v1/remotes/disk/files/local/a/b.txt?wait=30s")
                .then()
                .body("state", equalTo("succeeded"));

        assertThat(folder.resolve("local/a/b.txt")).hasContent("body");
    }

    @Test
    void aScannedFileIsSignedAndSent() {
        String job = given().contentType(ContentType.JSON)
                .body(Map.of("from", "disk:source", "to", "archive:2026"))
                .post("/api/v1/jobs")
                .then()
                .statusCode(201)
                .extract()
                .header("Location");

        when().get(job + "?wait=30s").then().body("state", equalTo("succeeded"));
        when().get(job + "/files").then().body("items.key", hasItem("é 😀.txt"));
        given().accept("text/csv").get(job + "/files").then().body(containsString("é 😀.txt"));
        assertThat(receiver.stored("backups/2026/é 😀.txt").contentType()).startsWith("text/plain");
    }

    @Test
    void aBadRequestGetsAProblem() {
        when().get("/api/v1/jobs/absent").then().statusCode(404).contentType(startsWith("application/problem+json"));
    }

    @Test
    void templatesAreRendered() {
        when().get("/").then().statusCode(200).body(containsString("Sluice"));
        when().get("/pages/hello?name=<b>").then().body(equalTo("Hello &lt;b&gt;"));
    }

    @Test
    void theServiceDescribesItself() {
        when().get("/q/health/ready").then().body("status", equalTo("UP"));
        when().get("/q/metrics").then().body(containsString("sluice_"));
        when().get("/q/openapi").then().body(containsString("/api/v1/jobs"));
        when().get("/api/v1/remotes").then().body(containsString("workingLimit"));
        when().get("/api/v1/lab/styles/sequential").then().statusCode(200).body(containsString("trace"));
    }
}
