package dev.sluice.web.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.job.JobState;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** The packaged service, used through Chromium. The nested cases share both. */
@Tag("servers")
class DashboardIT {
    @TempDir
    static Path folder;

    static Receiver receiver;
    static SluiceProcess service;
    static Browser browser;

    @BeforeAll
    static void start() throws IOException {
        Files.createDirectories(folder.resolve("local"));
        Files.createDirectories(folder.resolve("shelf"));
        receiver = Receiver.start();
        service = SluiceProcess.serve(folder, """
                limits: { max-body-size: 20M }
                remotes:
                  local: { type: file, path: local, writable: true }
                  partner: { type: http, url: %1$s, max-parallel: 2, max-attempts: 1 }
                  replying: { type: http, url: %1$s/replying, keep-reply: true }
                  full: { type: http, url: %1$s/full }
                  shelf: { type: file, path: shelf, allow: [read, write, delete] }
                  hooks: { type: http, url: %1$s/hooks }
                """.formatted(receiver.url()));
        browser = new Browser(folder);
    }

    @AfterAll
    static void stop() {
        try (var _ = receiver;
                var _ = service;
                var _ = browser) {
            assertThat(service.log()).doesNotContain("ERROR");
        }
    }

    @AfterEach
    void thePageRanWithoutAnErrorOrABreachOfItsPolicy() {
        receiver.script(_ -> Answer.usual()).release();
        browser.block();
        assertThat(browser.complaints()).isEmpty();
    }

    @Nested
    class Uploads extends UploadCases {}

    @Nested
    class Transfers extends TransferCases {}

    @Nested
    class Accounts extends AccountCases {}

    @Nested
    class Browsing extends BrowseCases {}

    @Test
    void aFailedFileShowsItsReasonAndIsRetried() {
        receiver.script(request -> request.path().endsWith("bad") ? Answer.status(500) : Answer.usual());
        String job = closedJob("partner:retried", List.of("good", "bad"));
        browser.open(service.url());
        browser.sees(row(job), "Failed", "1 of 2 files", "1 failed", "bad", "500");

        receiver.script(_ -> Answer.usual());
        browser.click(row(job), "Retry");
        browser.sees(row(job), "Succeeded", "2 of 2 files");
        assertThat(receiver.stored("retried/bad").text()).isEqualTo("bad");
    }

    @Test
    void aKeptReplyShowsAsText() {
        String body = "<img src=x> invoice-17";
        receiver.script(_ -> Answer.status(201).header("Location", "/docs/17").body(body));
        String job = closedJob("replying:", List.of("a"));
        service.finish(job);

        browser.open(service.url() + "/#/jobs/" + job);
        browser.sees(".files", "Reply 201", "Location /docs/17", body);
        assertThat(browser.texts("main img")).isEmpty();
    }

    @Test
    void namesAndReasonsStayText() {
        String script = "<script>document.title='ran'</script>";
        String image = "<img src=x onerror=document.title='ran'>";
        receiver.script(_ -> Answer.status(422));
        String job = closedJob("partner:<b>bold", List.of(script, image, "a\nb\u001b[31m\u202egpj.exe"));
        service.finish(job);

        browser.open(service.url());
        browser.sees(row(job), "partner:<b>bold", script, image);
        assertThat(browser.texts("main script, main img")).isEmpty();
        browser.click(row(job), "All 3 failed files");
        browser.sees(row(job) + " .notice", image);
        browser.sees(".files", script, image, "a\\nb\\u001b[31m\\u202egpj.exe");
        assertThat(browser.texts("main script, main img")).isEmpty();
        assertThat(browser.driver.getTitle()).isEqualTo("partner:<b>bold · Sluice");
    }

    @Test
    void aRunningJobShowsItsRateAndTimeLeftAndObeysTheKeyboard() {
        receiver.hold();
        String job = closedJob("partner:steered", keys(8));
        browser.open(service.url());
        browser.sees(row(job), "Standing still");
        receiver.release(2);
        browser.sees(row(job), "2 of 8 files", "B/s", "files/s", " left");

        browser.find(row(job) + " a").sendKeys(Keys.TAB);
        new Actions(browser.driver).sendKeys(Keys.ENTER).perform();
        browser.sees(row(job), "Paused");
        assertThat(service.job(job).state()).isEqualTo(JobState.PAUSED);
        // The redraw has left the focus on the button.
        new Actions(browser.driver).sendKeys(Keys.ENTER).perform();
        browser.sees(row(job), "Running");

        browser.click(row(job), "Cancel");
        browser.click("dialog", "Cancel the job");
        browser.sees(row(job), "Cancelled");
        assertThat(service.job(job).files().cancelled()).isEqualTo(6);
    }

    @Test
    void theLimitsOfARemoteAndOfAJobAreChanged() {
        receiver.hold();
        String job = closedJob("partner:limited", keys(8));
        browser.open(service.url() + "/#/jobs/" + job);
        browser.click("#remote-partner", "Change limit");
        browser.fill("maxParallel", "5" + Keys.ENTER);
        receiver.awaitOpen(5);
        browser.sees("#remote-partner", "5 of 5 slots");
        browser.eventually(
                () -> assertThat(browser.find(".chart").getAccessibleName()).startsWith("At most 5 slots were in use"));

        browser.sees("#remote-partner", "Overrides the 2 in the settings");
        browser.click("#remote-partner", "Clear");
        browser.sees("#remote-partner", "of 2 slots");
        browser.seesNo(".override");
        // Saved as it opens, the dialog sets no override.
        browser.click("#remote-partner", "Change limit");
        assertThat(browser.find("[name=maxParallel]").getDomProperty("value")).isEmpty();
        browser.click("dialog", "Save");
        browser.seesNo("dialog");

        browser.click(row(job), "Change limit");
        browser.fill("weight", "3");
        browser.fill("maxParallel", "1" + Keys.ENTER);
        browser.sees(".details", "1 at once");
        assertThat(service.job(job).weight()).isEqualTo(3);
        receiver.release();
        service.finish(job);
    }

    @Test
    void aHeldRemoteSaysWhy() {
        receiver.script(_ -> Answer.status(507));
        String job = closedJob("full:", keys(1));
        browser.open(service.url());
        browser.sees("#remote-full", "Held", "507");
        browser.sees(row(job), "Waiting for the remote 'full'", "1 waiting");
        service.call("POST", "/jobs/" + job + "/cancel");
    }

    @Test
    void anUnfinishedJobStaysInSightAboveNewerOnes() {
        String open = service.create("{'to': 'local:open'}");
        IntStream.range(0, 26).forEach(i -> closedJob("local:newer-" + i, List.of()));
        browser.open(service.url());
        browser.sees(".jobs .job", "local:open");

        browser.click(row(open), "local:open");
        browser.click(row(open), "Done adding");
        browser.click("dialog", "Close the job");
        browser.sees(row(open), "Succeeded");
    }

    @Test
    void aJobsFilesArePagedAndDownloadedAndTheJobIsForgotten() {
        String job = closedJob("local:paged", keys(52));
        service.finish(job);
        browser.open(service.url() + "/#/jobs/" + job);
        browser.click(".pager", "Next");
        browser.eventually(() -> assertThat(browser.texts(".files .key")).containsExactly("file-50", "file-51"));
        browser.click(".pager", "Previous");
        browser.sees(".files .key", "file-00");

        browser.click("main", "Download CSV");
        browser.eventually(
                () -> assertThat(folder.resolve(job + "-all.csv")).content().hasLineCount(53));

        browser.click(row(job), "Forget");
        browser.click("dialog", "Forget the job");
        browser.sees("h1", "Jobs");
        browser.open(service.url() + "/#/jobs/" + job);
        browser.sees("h1", "No such job");
    }

    @Test
    void undeliveredBodiesAreForgottenOnlyByConsent() {
        receiver.script(_ -> Answer.status(500));
        String job = closedJob("partner:undelivered", keys(1));
        browser.open(service.url() + "/#/jobs/" + job);
        browser.click(row(job), "Forget");
        browser.click("dialog", "Forget the job");
        browser.sees("dialog [role=alert]", "never delivered");

        browser.find("dialog [name=force]").click();
        browser.click("dialog", "Forget the job");
        browser.sees("h1", "Jobs");
        assertThat(service.call("GET", "/jobs/" + job).status()).isEqualTo(404);
    }

    @Test
    void thePageSaysWhenItsFiguresAreOldAndRecovers() {
        browser.open(service.url());
        browser.sees("#remote-local", "Ready");
        browser.block("/api/");
        browser.sees("main > [role=alert]", "Sluice does not answer", "how things stood at");
        browser.block();
        browser.seesNo("main > [role=alert]");
    }

    @Test
    void theLabDrawsTheStylesSideBySideAndARunAsBars() {
        browser.open(service.url() + "/#/lab");
        browser.eventually(() -> assertThat(browser.texts(".timeline"))
                .hasSize(3)
                .allSatisfy(timeline -> assertThat(timeline).contains("Tick 3", "two-one-done")));
        browser.sees("#max-parallel", "3 at once", "Task 8");

        browser.choose("producer", "a callback");
        browser.click("#max-parallel", "Run");
        browser.sees("#max-parallel [role=alert]", "a callback cannot wait for one");

        browser.choose("producer", "a fiber");
        browser.fill("durationsMs", "1,000, 40,000" + Keys.ENTER);
        browser.sees("#max-parallel [role=alert]", "A task may take 30,000 ms at most, and one takes 40,000");
        browser.fill("durationsMs", "1,000,2,000" + Keys.ENTER);
        browser.sees("#max-parallel [role=alert]", "not a whole number");
        browser.fill("durationsMs", "1,000, 20,30" + Keys.ENTER);
        browser.seesAll(".tasks li > span:first-child", "Task 1", "Task 2", "Task 3");
    }

    @Test
    void noViewIsWiderThanAPhone() throws IOException {
        SampleFiles.write(folder, "shelf/" + "f".repeat(200) + "/" + "k".repeat(200), "wide");
        receiver.script(_ -> Answer.status(500));
        String job = closedJob("partner:" + "w".repeat(200), List.of("k".repeat(200)));
        Map.of(
                        "/",
                        row(job) + " .failures",
                        "/#/jobs/" + job + "?state=failed",
                        ".files",
                        "/#/remotes",
                        ".delivery",
                        "/#/remotes/shelf?folder=" + "f".repeat(200),
                        ".browse table",
                        "/#/lab",
                        ".timeline")
                .forEach((view, content) -> {
                    browser.open(service.url() + view);
                    browser.resize(360, 740);
                    browser.eventually(() -> browser.find(content));
                    assertThat((Long) browser.driver.executeScript("return document.documentElement.scrollWidth"))
                            .as(view)
                            .isLessThanOrEqualTo(360);
                });
    }

    @Test
    void onAPhoneTheHeaderLeadsToTheRemotes() {
        browser.open(service.url());
        browser.resize(360, 740);
        browser.click("header", "Remotes");
        browser.sees("header [aria-current=page]", "Remotes");
        assertThat(browser.find(".remote").getRect().getY()).isLessThan(300);
    }

    /** Kills the service, and starts it again at the same address. */
    static void restart() throws IOException {
        String port = String.valueOf(URI.create(service.url()).getPort());
        service.close();
        assertThat(service.log()).doesNotContain("ERROR");
        service = SluiceProcess.start(folder, Map.of(), "serve", "--port", port).awaitListening();
    }

    /** Each file holds its own key. */
    static String closedJob(String to, List<String> keys) {
        String job = service.create("{'to': '%s'}".formatted(to));
        keys.forEach(key -> service.put(job, key, key.getBytes(UTF_8)).job());
        return service.call("POST", "/jobs/" + job + "/done-adding").job().id();
    }

    static List<String> keys(int count) {
        return IntStream.range(0, count).mapToObj("file-%02d"::formatted).toList();
    }

    static String row(String job) {
        return "#job-" + job;
    }
}
