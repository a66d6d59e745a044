package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.startsWith;

import dev.sluice.testing.Receiver;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import io.restassured.RestAssured;
import io.restassured.http.ContentType;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Touches each library that leans on reflection or resources, in whichever artifact was built: the jar or the binary. */
class PackageIT {
    @TempDir
    static Path folder;

    private static Receiver receiver;
    private static SluiceProcess sluice;

    @BeforeAll
    static void start() throws IOException {
        receiver = Receiver.start();
        SampleFiles.write(folder, "source/é 😀.txt", "text");
        SampleFiles.write(folder, "pages/hello.html", "Hello {query.name}");
        sluice = SluiceProcess.serve(folder, """
                remotes:
                  disk: {type: file, path: ., writable: true}
                  archive: {type: s3, endpoint: "%s", bucket: backups, access-key: key, secret-key: secret}
                schedules:
                  yearly: {cron: "0 2 1 1 *", zone: Europe/Berlin, from: "disk:source", to: "disk:yearly"}
                """.formatted(receiver.url()));
    }

    @AfterAll
    static void stop() {
        sluice.close();
        receiver.close();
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

        given().get(job + "?wait=30s").then().body("state", equalTo("succeeded"));
        given().get(job + "/files").then().body("items.key", hasItem("é 😀.txt"));
        given().accept("text/csv").get(job + "/files").then().body(containsString("é 😀.txt"));
        assertThat(receiver.stored("backups/2026/é 😀.txt").contentType()).startsWith("text/plain");
    }

    @Test
    void aBadRequestGetsAProblem() {
        given().get("/api/v1/jobs/absent").then().statusCode(404).contentType(startsWith("application/problem+json"));
    }

    @Test
    void templatesAreRendered() {
        given().get("/").then().statusCode(200).body(containsString("Sluice"));
        given().get("/pages/hello?name=<b>").then().body(equalTo("Hello &lt;b&gt;"));
    }

    @Test
    void theServiceDescribesItself() {
        given().get("/q/health/ready").then().body("status", equalTo("UP"));
        given().get("/q/metrics").then().body(containsString("sluice_"));
        given().get("/q/openapi").then().body(containsString("/api/v1/jobs"));
        given().get("/api/v1/remotes").then().body(containsString("workingLimit"));
        given().get("/api/v1/lab/styles/sequential").then().statusCode(200).body(containsString("trace"));
    }

    @Test
    void aScheduleIsListedAndRun() throws IOException {
        assertThat(command("schedules")).contains("yearly");

        command("schedules", "--run", "yearly");

        assertThat(command("jobs", "--schedule", "yearly")).contains("disk:yearly");
    }

    @Test
    void theSettingsAreReloadedByCommandAndBySignal() throws IOException {
        command("reload");
        Path settings = folder.resolve("sluice.yaml");
        Files.writeString(
                settings,
                Files.readString(settings).replace("remotes:", "remotes:\n    added: {type: file, path: source}"));

        sluice.signal("HUP");

        await().until(() -> sluice.call("GET", "/remotes").body().contains("added"));
    }

    private static String command(String... arguments) throws IOException {
        try (var command = SluiceProcess.start(folder, Map.of("SLUICE_SERVER", sluice.url()), arguments)) {
            assertThat(command.awaitExit()).as(command.log()).isZero();
            return command.out();
        }
    }

    private static RequestSpecification given() {
        return RestAssured.given().baseUri(sluice.url());
    }
}
