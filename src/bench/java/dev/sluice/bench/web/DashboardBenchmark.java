package dev.sluice.bench.web;

import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import dev.sluice.web.dashboard.Browser;
import io.quarkus.bootstrap.util.IoUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;

/** Measures a drop of files onto the dashboard, in Chromium. {@code scripts/bench dashboard} starts it. */
public final class DashboardBenchmark {
    private static final int FILES = 1_000;
    private static final int DROPS = 9;

    private DashboardBenchmark() {}

    public static void main(String[] arguments) throws IOException {
        Locale.setDefault(Locale.ROOT);
        Path folder = Files.createTempDirectory("sluice-bench");
        Path dropped = folder.resolve("dropped");
        for (int number = 0; number < FILES; number++) {
            SampleFiles.write(dropped, "f" + number, "%4096d".formatted(number));
        }
        Path arrived = Files.createDirectory(folder.resolve("arrived"));
        String settings = "remotes: { local: { type: file, path: arrived, writable: true } }";
        try (var sluice = SluiceProcess.serve(folder, settings, Map.of("SLUICE_JAVA_OPTS", ""));
                var browser = new Browser(folder)) {
            System.out.println("| Drop of %,d files | Until the job is shown as succeeded |".formatted(FILES));
            System.out.println("|---|--:|");
            for (int drop = 1; drop <= DROPS; drop++) {
                browser.open(sluice.url());
                browser.sees("header", "Upload");
                double seconds = secondsFor(browser, dropped, "drop" + drop);
                if (!SampleFiles.in(arrived.resolve("drop" + drop + "/dropped")).equals(SampleFiles.in(dropped))) {
                    throw new IllegalStateException("The folder does not have what was dropped");
                }
                System.out.printf("| Number %d | %.2f s |%n", drop, seconds);
            }
        } finally {
            IoUtils.recursiveDelete(folder);
        }
    }

    /** The time in which the dialog is filled in is the user's, and is left out. */
    private static double secondsFor(Browser browser, Path dropped, String to) {
        long start = System.nanoTime();
        browser.drop(dropped);
        browser.watchesFor("dialog .choice b", "%,d files".formatted(FILES));
        long reading = System.nanoTime() - start;
        browser.fill("toPath", to);
        start = System.nanoTime();
        browser.click("dialog", "Upload");
        browser.watchesFor(".jobs .job", "local:" + to, "Succeeded");
        return (reading + System.nanoTime() - start) / 1e9;
    }
}
