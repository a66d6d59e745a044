package dev.sluice.web.dashboard;

import static dev.sluice.web.dashboard.DashboardIT.browser;
import static dev.sluice.web.dashboard.DashboardIT.folder;
import static dev.sluice.web.dashboard.DashboardIT.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.SampleFiles;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Browsing the files on a remote. {@link DashboardIT} runs these. */
abstract class BrowseCases {
    @Test
    void foldersAreWalkedAndPagedAndTheirNamesStayText() throws IOException {
        String odd = "<img src=x> 100% a+b?c#d&e";
        SampleFiles.write(folder, "shelf/browsed/" + odd + "/a\nb", "12345");
        for (int i = 100; i < 205; i++) {
            SampleFiles.write(folder, "shelf/browsed/f" + i, "");
        }
        browser.open(service.url() + "/#/remotes");
        browser.click("#remote-shelf", "Browse files");
        browser.click(".browse", "browsed/");
        browser.sees(".browse table", odd + "/", "f100", "f198");

        browser.click(".pager", "Next");
        browser.seesAll(".browse .key", "f199", "f200", "f201", "f202", "f203", "f204");
        browser.click(".pager", "Previous");
        browser.click(".browse", odd + "/");
        browser.sees(".browse table", "a\\nb", "5 B");
        browser.driver.navigate().refresh();
        browser.seesAll(".breadcrumbs .name", "shelf", "browsed", odd);
        assertThat(browser.texts("main img")).isEmpty();

        browser.click(".breadcrumbs", "browsed");
        browser.sees(".browse table", "f100");
    }

    @Test
    void whatCannotBeListedSaysWhyAndAnEmptyFolderIsReadAgainOnRequest() throws IOException {
        browser.open(service.url() + "/#/remotes");
        browser.sees("#remote-partner", "http");
        assertThat(browser.texts("#remote-partner a")).isEmpty();
        for (var refused : List.of(
                List.of("partner", "cannot list files"),
                List.of("nowhere", "nowhere"),
                List.of("shelf?folder=../local", "'..'"))) {
            browser.open(service.url() + "/#/remotes/" + refused.getFirst());
            browser.sees(".browse [role=alert]", refused.getLast());
        }

        browser.open(service.url() + "/#/remotes/shelf?folder=later");
        browser.sees(".browse", "No files here");
        SampleFiles.write(folder, "shelf/later/new", "new");
        browser.click(".browse", "Refresh");
        browser.seesAll(".browse .key", "new");
    }
}
