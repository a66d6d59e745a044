package dev.sluice.web.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.job.JobState;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** The packaged service, used through Chromium. */
@Tag("servers")
class DashboardIT {
    @TempDir
    static Path folder;

    private static Receiver receiver;
    private static SluiceProcess service;
    private static Browser browser;

    @TempDir
    Path desktop;

    @BeforeAll
    static void start() throws IOException {
        Files.createDirectories(folder.resolve("local"));
        receiver = Receiver.start();
        service = SluiceProcess.serve(folder, """
                limits: { max-body-size: 1M }
                remotes:
                  local: { type: file, path: local, writable: true }
                  partner: { type: http, url: %1$s, max-parallel: 2, max-attempts: 1 }
                  full: { type: http, url: %1$s/full }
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

    @Test
    void aDroppedFileIsSeenToFinish() throws IOException {
        SampleFiles.write(desktop, "report.txt", "dropped");
        receiver.hold();
        dropFor("partner", "dropped", desktop.resolve("report.txt"));

        browser.sees(".jobs .job", "partner:dropped", "Running", "0 of 1 file");
        browser.sees("#remote-partner", "1 of 2 slots");
        receiver.release();
        browser.sees(".jobs .job", "partner:dropped", "Succeeded", "1 of 1 file");
        assertThat(receiver.stored("dropped/report.txt").text()).isEqualTo("dropped");
    }

    @Test
    void aDroppedFolderArrivesWholeUnderItsExactNames() throws IOException {
        // A browser lists a folder a hundred entries at a time.
        for (int i = 0; i < 105; i++) {
            SampleFiles.write(desktop, "album/many/" + i, "photo " + i);
        }
        for (String name : List.of(
                "a b", "a+b", "a%20b", "100%", "a#b", "a?b", "a;b", "%2e%2e", "😀", "dot.", "\u00e9", "e\u0301",
                "a\nb")) {
            SampleFiles.write(desktop, "album/odd/" + name, name);
        }
        SampleFiles.write(desktop, "empty", "");
        dropFor("local", "whole", desktop.resolve("album"), desktop.resolve("empty"));

        browser.sees(".jobs .job", "local:whole", "Succeeded", "119 of 119 files");
        assertThat(SampleFiles.in(folder.resolve("local/whole"))).isEqualTo(SampleFiles.in(desktop));
    }

    @Test
    void aJobStaysOpenUntilTheUserHasDealtWithFilesThatDidNotReachIt() throws IOException {
        SampleFiles.write(desktop, "some/fine", "fine");
        SampleFiles.write(desktop, "some/unlucky", "unlucky");
        SampleFiles.write(desktop, "some/huge", "x".repeat((1 << 20) + 1));
        browser.block("/unlucky");
        dropFor("local", "partly", desktop.resolve("some"));

        browser.sees(".upload", "2 files did not reach Sluice", "some/unlucky", "some/huge", "max-body-size");
        browser.sees(".jobs .job", "local:partly", "Open for more files");
        browser.block();
        browser.click(".upload", "Try again");
        browser.click(".upload", "Finish without it");
        browser.sees(".jobs .job", "local:partly", "Succeeded");
        assertThat(SampleFiles.in(folder.resolve("local/partly"))).containsOnlyKeys("some/fine", "some/unlucky");
    }

    @Test
    void aFolderNameThatIsRefusedKeepsTheChosenFiles() throws IOException {
        SampleFiles.write(desktop, "chosen.txt", "chosen");
        browser.open(service.url());
        browser.click("header", "Upload");
        browser.find("dialog input[type=file]")
                .sendKeys(desktop.resolve("chosen.txt").toString());
        browser.choose("remote", "local");
        browser.fill("path", "../up");
        browser.click("dialog", "Upload");
        browser.sees("dialog", "'..' segment", "chosen.txt");

        browser.fill("path", "down" + Keys.ENTER);
        browser.sees(".jobs .job", "local:down", "Succeeded");
        assertThat(folder.resolve("local/down/chosen.txt")).hasContent("chosen");
    }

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

        browser.click("#remote-partner", "Change limit");
        browser.fill("maxParallel", Keys.ENTER.toString());
        browser.sees("#remote-partner", "of 2 slots");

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
        browser.sees("#max-parallel [role=alert]", "queue");
    }

    @Test
    void noViewIsWiderThanAPhone() {
        receiver.script(_ -> Answer.status(500));
        String job = closedJob("partner:" + "w".repeat(200), List.of("k".repeat(200)));
        Map.of("/", row(job) + " .failures", "/#/jobs/" + job + "?state=failed", ".files", "/#/lab", ".timeline")
                .forEach((view, content) -> {
                    browser.open(service.url() + view);
                    browser.resize(360, 740);
                    browser.eventually(() -> browser.find(content));
                    assertThat((Long) browser.driver.executeScript("return document.documentElement.scrollWidth"))
                            .as(view)
                            .isLessThanOrEqualTo(360);
                });
    }

    private static void dropFor(String remote, String path, Path... dropped) {
        browser.open(service.url());
        browser.sees("header", "Upload");
        browser.drop(dropped);
        browser.sees("dialog .choice b", "file");
        browser.choose("remote", remote);
        browser.fill("path", path);
        browser.click("dialog", "Upload");
    }

    /** Each file holds its own key. */
    private static String closedJob(String to, List<String> keys) {
        String job = service.create("{'to': '%s'}".formatted(to));
        keys.forEach(key -> service.put(job, key, key.getBytes(UTF_8)).job());
        return service.call("POST", "/jobs/" + job + "/done-adding").job().id();
    }

    private static List<String> keys(int count) {
        return IntStream.range(0, count).mapToObj("file-%02d"::formatted).toList();
    }

    private static String row(String job) {
        return "#job-" + job;
    }
}
