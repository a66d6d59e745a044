package dev.sluice.web.dashboard;

import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.cli.Invocation;
import dev.sluice.cli.command.SluiceCommand;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.ServerProcess;
import dev.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The packaged service as a platform team runs it: over TLS, with its secrets in files, a caller and a schedule. */
@Tag("servers")
class TeamsIT {
    @TempDir
    static Path folder;

    private static Receiver receiver;
    private static SluiceProcess service;

    @BeforeAll
    static void start() throws IOException {
        receiver = Receiver.start();
        certify("first", "rsa:2048");
        useCertificate("first");
        SampleFiles.write(folder, "secrets/billing", "token-1\n");
        SampleFiles.write(folder, "secrets/partner", "key-1\n");
        SampleFiles.write(folder, "exports/photos/a.jpg", "a");
        service = SluiceProcess.serve(folder, """
                token: token-of-operator
                tls: { certificate: cert.pem, key: key.pem }
                remotes:
                  exports: { type: file, path: exports }
                  archive: { type: file, path: archive, writable: true }
                  partner: { type: http, url: "%s", max-parallel: 3, max-attempts: 1, headers: { X-Key: "${file::secrets/partner}" } }
                callers:
                  billing: { token: "${file::secrets/billing}", read: ["exports:billing"], write: ["partner:invoices"] }
                schedules:
                  nightly: { cron: "0 2 1 1 *", zone: Europe/Berlin, from: "exports:photos", to: "archive:photos" }
                """.formatted(receiver.url()));
    }

    @AfterAll
    static void stop() {
        service.close();
        receiver.close();
    }

    @Test
    void aKeyATokenAndTheCertificateAreRotatedInMidJobAndNothingFails() throws Exception {
        Map<String, String> files = SampleFiles.make(folder.resolve("exports/billing"), 40);
        receiver.hold();
        String token = Files.readString(folder.resolve("secrets/billing")).strip();
        String job = given().relaxedHTTPSValidation()
                .baseUri(service.url())
                .auth()
                .oauth2(token)
                .contentType("application/json")
                .body("{\"from\": \"exports:billing\", \"to\": \"partner:invoices/all\"}")
                .post("/api/v1/jobs")
                .then()
                .statusCode(201)
                .extract()
                .path("id");
        receiver.awaitOpen(3);
        certify("second", "ec -pkeyopt ec_paramgen_curve:P-256");
        assertThat(sluice(token, "second", "jobs").err()).contains("Cannot speak TLS", "SLUICE_CA_CERTIFICATE");

        certify("other", "rsa:2048");
        for (String key : List.of("other.key", "second.key")) {
            Files.copy(folder.resolve(key), folder.resolve("key.pem"), StandardCopyOption.REPLACE_EXISTING);
            assertThat(sluice("token-of-operator", "first", "reload"))
                    .returns(2, Invocation::exit)
                    .extracting(Invocation::err)
                    .asString()
                    .contains("is not the key");
        }
        useCertificate("second");
        SampleFiles.write(folder, "secrets/billing", "token-2\n");
        SampleFiles.write(folder, "secrets/partner", "key-2\n");
        receiver.script(request -> request.header("X-Key").equals("key-2") ? Answer.usual() : Answer.status(401));
        service.signal("HUP");
        await().until(() -> service.log().contains("Remotes that changed: partner"));
        receiver.release();

        await().until(() -> sluice("token-2", "second", "jobs", job).out().contains("succeeded"));
        assertThat(SampleFiles.received(receiver, "invoices/all/")).isEqualTo(files);
        assertThat(receiver.requests())
                .filteredOn(request -> request.path().startsWith("invoices/all/"))
                .hasSize(40);
        assertThat(receiver.peakOpen()).isEqualTo(3);
        assertThat(sluice(token, "second", "jobs").err()).contains("wants its token");
        assertThat(sluice("token-2", "second", "reload").err()).contains("Only the operator");
        assertThat(sluice("token-of-operator", "second", "reload").out()).contains("Reloaded.");
        assertThat(sluice("token-of-operator", "second", "jobs", "--caller", "billing")
                        .out())
                .contains("CALLER", job);
        assertThat(sluice("token-of-operator", "second", "schedules").out()).contains("nightly", "archive:photos");
        assertThat(sluice(
                                "token-2",
                                "second",
                                "upload",
                                folder.resolve("exports/photos").toString(),
                                "partner:invoices/more",
                                "--server",
                                service.url())
                        .exit())
                .isZero();
        assertThat(service.log())
                .contains(
                        "Done for the caller billing: \"POST /api/v1/jobs\", job " + job,
                        "Refused for the caller billing: \"POST /api/v1/settings/reload\"",
                        "Done for the operator")
                .doesNotContain("token-", "key-1", "key-2");
    }

    @Test
    void theOperatorRunsAScheduleAndACallerSeesOnlyItsOwn() throws IOException {
        Path invoice = Files.writeString(folder.resolve("invoice.txt"), "x");
        try (var browser = new Browser(folder)) {
            browser.open(service.url());
            browser.fill("token", "token-of-operator" + Keys.ENTER);
            browser.sees("#schedule-nightly", "Europe/Berlin", "Never");
            browser.click("#schedule-nightly", "Run now");
            browser.click("#schedule-nightly", "Its jobs");
            browser.sees("main", "Only the jobs of the schedule nightly");
            browser.sees(".jobs", "archive:photos", "Succeeded");
            browser.click("header", "Remotes");
            browser.choose("remote", "archive");
            browser.fill("key", "photos/a.jpg" + Keys.ENTER);
            browser.sees(".delivery", "Last delivered to archive:photos/a.jpg");
            browser.click("header", "Sign out");

            browser.fill(
                    "token", Files.readString(folder.resolve("secrets/billing")).strip() + Keys.ENTER);
            browser.sees("header", "billing");
            assertThat(browser.find(".delivery").getText()).doesNotContain("a.jpg");
            browser.click("header", "Jobs");
            browser.drop(invoice);
            browser.sees("dialog", "You may write at partner:invoices");
            browser.fill("toPath", "invoices");
            browser.click("dialog", "Upload");
            browser.sees(".jobs", "partner:invoices", "Succeeded");
            assertThat(browser.find("body").getText()).doesNotContain("archive", "nightly", "Change limit", "Lab");

            SampleFiles.write(folder, "exports/billing/00-first", "x");
            browser.open(service.url() + "/#/remotes");
            browser.click("#remote-exports", "Browse files");
            browser.seesAll(".browse .key", "billing/");
            browser.click(".browse", "billing/");
            browser.sees(".browse table", "00-first");
            Files.delete(folder.resolve("exports/billing/00-first"));
            browser.open(service.url() + "/#/remotes/exports?folder=photos");
            browser.sees(".browse [role=alert]", "billing", "exports:photos");
        }
        String metrics = given().relaxedHTTPSValidation()
                .auth()
                .oauth2("token-of-operator")
                .accept("text/plain")
                .get(service.url() + "/q/metrics")
                .asString();
        assertThat(metrics)
                .containsPattern(
                        "sluice_schedule_last_success_timestamp_seconds\\{schedule=\"nightly\",?} \\d\\.\\d+E9")
                .containsPattern("sluice_schedule_overdue_seconds\\{schedule=\"nightly\",?} 0");
    }

    private static Invocation sluice(String token, String authority, String... arguments) {
        var env = Map.of(
                "SLUICE_SERVER",
                service.url(),
                "SLUICE_TOKEN",
                token,
                "SLUICE_CA_CERTIFICATE",
                folder.resolve(authority + ".pem").toString(),
                "XDG_STATE_HOME",
                folder.resolve("state").toString());
        var out = new StringWriter();
        var err = new StringWriter();
        int exit = SluiceCommand.run(new Terminal(env, InputStream.nullInputStream(), out, err, 0), arguments);
        return new Invocation(exit, out.toString(), err.toString());
    }

    /** Makes a certificate that is its own authority. */
    private static void certify(String name, String key) {
        String command =
                "cd \"$0\" && openssl req -x509 -newkey %s -nodes -subj /CN=%s -addext subjectAltName=IP:127.0.0.1 -keyout %2$s.key -out %2$s.pem"
                        .formatted(key, name);
        ServerProcess.run(List.of("sh", "-c", command, folder.toString()), Map.of());
    }

    private static void useCertificate(String name) throws IOException {
        Files.copy(folder.resolve(name + ".pem"), folder.resolve("cert.pem"), StandardCopyOption.REPLACE_EXISTING);
        Files.copy(folder.resolve(name + ".key"), folder.resolve("key.pem"), StandardCopyOption.REPLACE_EXISTING);
    }
}
