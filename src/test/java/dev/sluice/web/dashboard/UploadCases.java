package dev.sluice.web.dashboard;

import static dev.sluice.web.dashboard.DashboardIT.browser;
import static dev.sluice.web.dashboard.DashboardIT.folder;
import static dev.sluice.web.dashboard.DashboardIT.receiver;
import static dev.sluice.web.dashboard.DashboardIT.restart;
import static dev.sluice.web.dashboard.DashboardIT.row;
import static dev.sluice.web.dashboard.DashboardIT.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.job.JobState;
import dev.sluice.engine.tus.Upload;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.ServerProcess;
import dev.sluice.testing.UploadRecordsOnDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Uploads from the browser, and the ways in which they break off. {@link DashboardIT} runs these. */
abstract class UploadCases {
    @TempDir
    Path desktop;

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
        for (int i = 0; i < 450; i++) {
            SampleFiles.write(desktop, "album/many/" + i, "photo " + i);
        }
        for (String name : List.of(
                "a b", "a+b", "a%20b", "100%", "a#b", "a?b", "a;b", "%2e%2e", "😀", "dot.", "\u00e9", "e\u0301", "a\nb",
                "a\"b", "a%22b", "a\\b", "a'b (*)")) {
            SampleFiles.write(desktop, "album/odd/" + name, name);
        }
        SampleFiles.write(desktop, "empty", "");
        dropFor("local", "whole", desktop.resolve("album"), desktop.resolve("empty"));

        browser.sees(".jobs .job", "local:whole", "Succeeded", "468 of 468 files");
        assertThat(
                        browser.driver.executeScript(
                                "return performance.getEntriesByType('resource').filter(it => it.initiatorType === 'xmlhttprequest').length"))
                .as("the requests that carried files")
                .isEqualTo(3L);
        assertThat(SampleFiles.in(folder.resolve("local/whole"))).isEqualTo(SampleFiles.in(desktop));
    }

    @Test
    void aJobStaysOpenUntilTheUserHasDealtWithFilesThatDidNotReachIt() throws IOException {
        SampleFiles.write(desktop, "some/fine", "fine");
        SampleFiles.write(desktop, "some/unlucky", "unlucky");
        SampleFiles.write(desktop, "some/huge", "x".repeat((20 << 20) + 1));
        browser.block("/unlucky");
        dropFor("local", "partly", desktop.resolve("some"));

        browser.sees(".upload", "2 files did not reach Sluice", "some/unlucky", "some/huge", "max-body-size");
        browser.sees(".jobs .job", "local:partly", "Open for more files");
        browser.block();
        browser.click(".upload", "Try again");
        browser.sees(".upload", "1 file did not reach Sluice");
        browser.click(".upload", "Finish without it");
        browser.click("dialog", "Close the job");
        browser.sees(".jobs .job", "local:partly", "Failed", "2 of 3 files", "1 of 3 expected files never came");
        assertThat(browser.texts(".jobs .job:first-child button")).isEmpty();
        browser.click(".jobs .job", "local:partly");
        browser.seesAll("[aria-label='Files that never came'] .key", "some/huge");
        assertThat(SampleFiles.in(folder.resolve("local/partly"))).containsOnlyKeys("some/fine", "some/unlucky");
    }

    @Test
    void aFolderNameThatIsRefusedKeepsTheChosenFiles() throws IOException {
        SampleFiles.write(desktop, "chosen.txt", "chosen");
        browser.open(service.url());
        browser.click("header", "Upload");
        browser.find("dialog input[type=file]")
                .sendKeys(desktop.resolve("chosen.txt").toString());
        browser.choose("toRemote", "local");
        browser.fill("toPath", "../up");
        browser.click("dialog", "Upload");
        browser.sees("dialog", "A folder cannot be named", "chosen.txt");

        browser.fill("toPath", "down" + Keys.ENTER);
        browser.sees(".jobs .job", "local:down", "Succeeded");
        assertThat(folder.resolve("local/down/chosen.txt")).hasContent("chosen");
    }

    @Test
    void aJobSaysWhatNeverCameAcrossAKillAndAReloadAndTakesIt() throws IOException {
        SampleFiles.make(desktop.resolve("early"), 43);
        SampleFiles.make(desktop.resolve("late"), 257);
        Path[] both = {desktop.resolve("early"), desktop.resolve("late")};
        browser.block("/late/");
        dropFor("local", "killed", both);
        browser.sees(".upload", "257 files did not reach Sluice");
        assertThat(browser.driver.executeScript("return document.querySelectorAll('.upload .key').length"))
                .isEqualTo(257L);
        browser.click(".upload", "Save all 257 names");
        browser.eventually(
                () -> assertThat(folder.resolve("not-sent.txt")).content().hasLineCount(257));

        restart();
        browser.block("/early/");
        browser.open(service.url());
        browser.sees(".jobs .job", "local:killed", "43 of 300 files", "257 files never came");
        browser.drop(both);
        browser.click("dialog", "Add to that job");
        browser.click("dialog", "Upload");
        browser.sees(".jobs .job", "local:killed", "Succeeded", "300 of 300 files");
        assertThat(SampleFiles.in(folder.resolve("local/killed"))).isEqualTo(SampleFiles.in(desktop));
    }

    @Test
    void aBigFileGoesOnFromWhereItWasAfterABreakAKillAndAReload() throws IOException {
        var content = new byte[20 << 20];
        new Random(17).nextBytes(content);
        Path film = Files.write(desktop.resolve("été.mp4"), content);
        fillIn("local", "resumed", film);
        try {
            limitUploads(4 << 20);
            browser.block("/tus/");
            browser.click("dialog", "Upload");
            awaitReceived(0);
            browser.block();
            awaitReceived(8 << 20);
            browser.block("/tus/");
            restart();
            browser.open(service.url());
            browser.block();
        } finally {
            limitUploads(-1);
        }
        browser.sees(".jobs .job", "local:resumed", "1 file never came");
        browser.drop(film);
        browser.click("dialog", "Add to that job");
        browser.click("dialog", "Upload");

        browser.sees(".jobs .job", "local:resumed", "Succeeded", "1 of 1 file");
        assertThat(Files.mismatch(film, folder.resolve("local/resumed/été.mp4")))
                .isEqualTo(-1);
        assertThat(resumableUploads()).singleElement().extracting(Upload::job).isEqualTo(firstJob());
    }

    @Test
    void anotherTabCompletesAJobButNotWithOtherFiles() throws IOException {
        SampleFiles.write(desktop, "pair/a", "a");
        SampleFiles.write(desktop, "pair/b", "b");
        SampleFiles.make(desktop.resolve("other"), 2);
        String job = service.create("{'to': 'local:elsewhere', 'expectedFiles': 2}");
        service.put(job, "pair/a", new byte[] {'a'}).job();
        browser.open(service.url());
        browser.click(row(job), "Add it");
        browser.drop(desktop.resolve("other"));
        browser.sees("dialog", "other/");
        browser.click("dialog", "Upload");
        browser.sees("dialog [role=alert]", "more new files than the job lacks");

        browser.drop(desktop.resolve("pair"));
        browser.sees("dialog", "pair/");
        browser.click("dialog", "Upload");
        browser.sees(row(job), "Succeeded", "2 of 2 files");
    }

    @Test
    void cancellingAsksFirstAndKeepsTheUploadUntilTheServiceHasAgreed() throws IOException {
        String job = stuckUpload("kept");
        browser.block("/cancel");
        browser.click(".upload", "Cancel");
        browser.click("dialog", "Cancel the job");
        browser.sees("dialog [role=alert]", "Sluice does not answer");
        browser.click("dialog", "Back");
        browser.sees(".upload", "2 files did not reach Sluice", "Try again");

        browser.block();
        browser.click(row(job), "Cancel");
        browser.sees("dialog", "drops the 2 files");
        browser.click("dialog", "Cancel the job");
        browser.seesNo(".upload");
        assertThat(service.finish(job).state()).isEqualTo(JobState.CANCELLED);
    }

    @Test
    void anUploadWhoseJobIsCancelledElsewhereOffersNoTryAgain() throws IOException {
        service.call("POST", "/jobs/" + stuckUpload("ended") + "/cancel");
        browser.sees(".upload", "The job was cancelled, so 2 files did not reach Sluice");
        browser.seesAll(".upload button", "Dismiss");
    }

    @Test
    void aFileThatWasEditedAfterItWasChosenIsChosenAgain() throws IOException {
        SampleFiles.write(desktop, "notes/draft.txt", "first");
        fillIn("local", "edited", desktop.resolve("notes"));
        Path draft = Files.writeString(desktop.resolve("notes/draft.txt"), "the second");
        // The browser tells by the time, in whole seconds.
        Files.setLastModifiedTime(draft, FileTime.fromMillis(1_000_000_000_000L));
        browser.click("dialog", "Upload");
        browser.sees(".upload", "notes/draft.txt", "changed or gone since it was chosen");
        browser.seesAll(".upload button", "Choose it again", "Finish without it", "Cancel");

        browser.click(".upload", "Choose it again");
        browser.find("dialog input[type=file]").sendKeys(draft.toString());
        browser.sees("dialog .choice", "draft.txt");
        browser.click("dialog", "Upload");
        browser.sees(".jobs .job", "local:edited", "Succeeded");
        assertThat(folder.resolve("local/edited/notes/draft.txt")).hasContent("the second");
    }

    @Test
    void backStopsAnUploadThatHasBeenSubmitted() throws IOException {
        SampleFiles.write(desktop, "regretted", "regretted");
        fillIn("local", "back", desktop.resolve("regretted"));
        service.signal("STOP");
        try {
            browser.click("dialog", "Upload");
            browser.click("dialog", "Back");
        } finally {
            service.signal("CONT");
        }
        browser.sees("#toast", "Nothing was sent");
        browser.sees(".jobs .job", "local:back", "Cancelled");
        assertThat(service.job(firstJob()).files().total()).isZero();
    }

    @Test
    void whatADropLeavesOutIsSaidAndTheRestIsSent() throws IOException {
        SampleFiles.write(desktop, "mixed/odd/fine", "fine");
        Files.createDirectory(desktop.resolve("mixed/empty"));
        Files.createSymbolicLink(desktop.resolve("mixed/link"), Path.of("odd/fine"));
        Path broken = Files.createSymbolicLink(desktop.resolve("broken"), Path.of("nowhere"));
        // Java cannot spell a name that is not UTF-8.
        String script = "cd \"$0\" && : > \"$(printf 'caf\\351')\" && mkdir \"$(printf '\\351t\\351')\"";
        ServerProcess.run(
                List.of("sh", "-c", script, desktop.resolve("mixed/odd").toString()), Map.of());

        fillIn("local", "mixed", desktop.resolve("mixed"), broken);
        assertThat(browser.texts("[aria-label='Left out'] .key"))
                .containsExactlyInAnyOrder("mixed/empty/", "mixed/odd/?", "mixed/odd/?", "broken");
        browser.sees("dialog", "4 left out", "name is not UTF-8", "An empty folder", "hide a folder's links");
        browser.click("dialog", "Upload");
        browser.sees(".jobs .job", "local:mixed", "Succeeded");
        assertThat(SampleFiles.in(folder.resolve("local/mixed"))).containsOnlyKeys("mixed/odd/fine");
    }

    /** Leaves an upload of two files that did not reach Sluice, and gives its job. */
    private String stuckUpload(String path) throws IOException {
        SampleFiles.make(desktop.resolve("stuck"), 2);
        browser.block("/stuck/");
        dropFor("local", path, desktop.resolve("stuck"));
        browser.sees(".upload", "2 files did not reach Sluice");
        browser.sees(".jobs .job", "local:" + path);
        return firstJob();
    }

    private static void limitUploads(int bytesPerSecond) {
        browser.driver.executeCdpCommand("Network.enable", Map.of());
        browser.driver.executeCdpCommand(
                "Network.emulateNetworkConditions",
                Map.of("offline", false, "latency", 0, "downloadThroughput", -1, "uploadThroughput", bytesPerSecond));
    }

    private static void awaitReceived(long bytes) {
        browser.eventually(() -> assertThat(resumableUploads()).anyMatch(upload -> upload.received() >= bytes));
    }

    private static List<Upload> resumableUploads() throws IOException {
        return UploadRecordsOnDisk.in(folder);
    }

    private static String firstJob() {
        return browser.find(".jobs .job").getDomAttribute("id").substring("job-".length());
    }

    private static void dropFor(String remote, String path, Path... dropped) {
        fillIn(remote, path, dropped);
        browser.click("dialog", "Upload");
    }

    private static void fillIn(String remote, String path, Path... dropped) {
        browser.open(service.url());
        browser.sees("header", "Upload");
        browser.drop(dropped);
        browser.sees("dialog .choice b", "file");
        browser.choose("toRemote", remote);
        browser.fill("toPath", path);
    }
}
