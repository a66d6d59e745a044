package dev.sluice.web.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.engine.job.JobJson;
import dev.sluice.testing.ServerProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium from the PATH, which can reach 127.0.0.1 alone. Each step waits until the page allows it. */
public final class Browser implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** A form has the keys of its files in its body, where a blocked URL does not look. */
    private static final String BLOCK_FORMS = """
            const send = XMLHttpRequest.prototype.send;
            XMLHttpRequest.prototype.send = async function (body) {
              if (window.blocked?.length && body?.type?.startsWith("multipart/")) {
                const keys = [...(await body.text()).matchAll(/UTF-8''(.*)/g)].map((it) => "/" + decodeURIComponent(it[1]));
                const part = window.blocked.find((one) => keys.some((key) => key.includes(one)));
                if (part) {
                  this.open("POST", part);
                }
              }
              send.call(this, body);
            };""";

    private static final String WATCH_FOR_TEXTS = """
            const [css, texts, done] = arguments;
            const look = () => {
              if (texts.every((text) => document.querySelector(css)?.textContent.includes(text))) {
                observer.disconnect();
                done();
              }
            };
            const observer = new MutationObserver(look);
            observer.observe(document.body, { subtree: true, childList: true, characterData: true });
            look();""";

    final ChromeDriver driver;

    public Browser(Path downloads) throws IOException {
        var options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless=new",
                        // The sandbox does not start as root or in most containers.
                        "--no-sandbox",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
                .setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        options.setAcceptInsecureCerts(true);
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
        // Given the driver's path, Selenium downloads none.
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .usingPort(ServerProcess.freePort())
                        .build(),
                options);
        runInEachPage(BLOCK_FORMS);
    }

    /** Loads a page afresh, at a desk's width. */
    public void open(String url) {
        resize(1280, 900);
        driver.get("about:blank");
        driver.get(url);
    }

    void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    WebElement find(String css) {
        return driver.findElement(By.cssSelector(css));
    }

    List<String> texts(String css) {
        return driver.findElements(By.cssSelector(css)).stream()
                .map(WebElement::getText)
                .toList();
    }

    /** Waits until the first element that matches shows all these texts. */
    public void sees(String css, String... texts) {
        eventually(() -> assertThat(find(css).getText()).contains(texts));
    }

    /** As {@link #sees}, for measuring: it does not poll, which would take CPU from the page. */
    public void watchesFor(String css, String... texts) {
        driver.executeAsyncScript(WATCH_FOR_TEXTS, css, List.of(texts));
    }

    void seesNo(String css) {
        eventually(() -> assertThat(texts(css)).isEmpty());
    }

    /** Waits until the elements that match show just these texts. */
    void seesAll(String css, String... texts) {
        eventually(() -> assertThat(texts(css)).containsExactly(texts));
    }

    /** Clicks the button or link with this text. */
    public void click(String within, String label) {
        eventually(() -> find(within)
                .findElement(By.xpath(".//*[self::button or self::a][normalize-space()='%s']".formatted(label)))
                .click());
    }

    public void fill(String name, String text) {
        eventually(() -> {
            WebElement field = driver.findElement(By.name(name));
            field.clear();
            field.sendKeys(text);
        });
    }

    void choose(String name, String option) {
        eventually(() -> driver.findElement(By.name(name))
                .findElement(By.xpath("option[normalize-space()='%s']".formatted(option)))
                .click());
    }

    /** Drags files and folders onto the page, as the desktop does. */
    public void drop(Path... paths) {
        Map<String, Object> data = Map.of(
                "items",
                List.of(),
                "files",
                Stream.of(paths).map(Path::toString).toList(),
                "dragOperationsMask",
                1);
        for (String type : List.of("dragEnter", "dragOver", "drop")) {
            driver.executeCdpCommand("Input.dispatchDragEvent", Map.of("type", type, "x", 300, "y", 300, "data", data));
        }
    }

    /** Makes every request fail whose URL, or the key of a file in whose form, holds one of these, as if the network were down. */
    void block(String... parts) {
        driver.executeCdpCommand("Network.enable", Map.of());
        driver.executeCdpCommand(
                "Network.setBlockedURLs",
                Map.of("urls", Stream.of(parts).map(part -> "*" + part + "*").toList()));
        String script = "window.blocked = " + JobJson.write(List.of(parts));
        runInEachPage(script);
        driver.executeScript(script);
    }

    private void runInEachPage(String script) {
        driver.executeCdpCommand("Page.addScriptToEvaluateOnNewDocument", Map.of("source", "{" + script + "}"));
    }

    /** The scripts' errors and the breaches of the page's policy since the last call. Refused calls are neither. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("Failed to load resource") || message.contains("/assets/"))
                .toList();
    }

    /** Repeats a step until it passes, or the page has a complaint. */
    void eventually(ThrowingRunnable step) {
        await().atMost(TIMEOUT)
                .failFast(() -> {
                    assertThat(complaints()).isEmpty();
                })
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(step);
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static File onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(program + " must be on the PATH"))
                .toFile();
    }
}
