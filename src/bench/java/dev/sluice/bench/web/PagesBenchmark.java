package dev.sluice.bench.web;

import dev.sluice.lab.github.GithubStandIn;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import io.quarkus.bootstrap.util.IoUtils;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;

/** Measures composed pages from outside the service, and prints a table. {@code scripts/bench pages} starts it. */
public final class PagesBenchmark {
    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));

    private final SlowShop shop = new SlowShop(vertx);
    private Visitors visitors;

    private PagesBenchmark() {}

    public static void main(String[] arguments) throws IOException {
        Locale.setDefault(Locale.ROOT);
        var benchmark = new PagesBenchmark();
        Path folder = Files.createTempDirectory("sluice-bench");
        try {
            benchmark.run(folder);
        } finally {
            benchmark.vertx.close().toCompletionStage().toCompletableFuture().join();
            IoUtils.recursiveDelete(folder);
        }
    }

    private void run(Path folder) throws IOException {
        writePage(folder, "quick", 4, chain("wide:0"));
        writePage(folder, "limited", 4, chain("ten:20"));
        writePage(folder, "single", 100, "last: { get: 'ten:50/products/{id}' }");
        writePage(folder, "bulk", 100, "last: { get: 'ten:50/products?ids={keys}', batch: { key: id } }");
        GithubStandIn github =
                GithubStandIn.start(vertx, Duration.ofMillis(100)).join();
        String settings = """
                pages: { timeout: 1m }
                remotes:
                  github-api: { type: http, url: "%s" }
                  github-raw: { type: http, url: "%s" }
                  ten: { type: http, url: "%3$s", max-parallel: 10 }
                  wide: { type: http, url: "%3$s", max-parallel: 64 }
                """.formatted(github.apiUrl(), github.rawUrl(), shop.url);
        try (var sluice = SluiceProcess.serve(folder, settings, Map.of("SLUICE_JAVA_OPTS", ""))) {
            visitors = new Visitors(vertx, sluice.url());
            visitors.load("/pages/quick", 32, 20_000);
            System.out.println(
                    "| Page | Clients | Median ms | Slowest 1% ms | Pages/s | Requests a page | Most open |");
            System.out.println("|---|--:|--:|--:|--:|--:|--:|");
            row("GitHub, four users, 100 ms a call: cooperative", "/api/v1/lab/github?users=a,b,c,d", 1, 10);
            row("The same, blocking", "/api/v1/lab/github?users=a,b,c,d&mode=blocking", 1, 5);
            row("100 products, 50 ms a call, limit 10: one call each", "/pages/single", 1, 10);
            row("The same, in bulk", "/pages/bulk", 1, 50);
            row("4 components of 2 calls, 20 ms a call, limit 10", "/pages/limited", 200, 400);
            row("The same, no delay, limit 64", "/pages/quick", 1, 2_000);
            row("The same", "/pages/quick", 32, 10_000);
        }
    }

    private static String chain(String root) {
        return "first: { get: '%1$s/users/{id}' }, last: { get: '%1$s/orders/{first.id}' }".formatted(root);
    }

    /** A page that uses one component so many times, each with an id of its own. */
    private static void writePage(Path folder, String name, int uses, String calls) throws IOException {
        SampleFiles.write(folder, "pages/components/" + name + ".yaml", "params: [id]\ncalls: { " + calls + " }");
        SampleFiles.write(folder, "pages/components/" + name + ".html", "<li>{last.name}</li>");
        SampleFiles.write(
                folder, "pages/" + name + ".html", "{#for i in " + uses + "}{#component " + name + " id=i /}{/for}");
    }

    private void row(String title, String path, int clients, int pages) {
        visitors.load(path, clients, Math.max(2, pages / 5));
        shop.requests.set(0);
        shop.peak.set(0);
        Visitors.Times times = visitors.load(path, clients, pages);
        System.out.printf(
                "| %s | %d | %.1f | %.1f | %.1f | %s |%n",
                title,
                clients,
                times.medianMillis(),
                times.slowestPercentMillis(),
                times.perSecond(),
                shop.requests.get() == 0
                        ? " | "
                        : "%.1f | %s".formatted(shop.requests.get() / (double) pages, shop.peak));
    }
}
