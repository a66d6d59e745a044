package dev.sluice.bench.pages;

import dev.sluice.lab.github.GithubStandIn;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import io.quarkus.bootstrap.util.IoUtils;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Measures composed pages from outside the service, and prints a table. {@code scripts/bench pages} starts it. */
public final class PagesBenchmark {
    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final HttpClient client = vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(200));
    private final SlowShop shop = new SlowShop(vertx);
    private String service;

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
            service = sluice.url();
            load("/pages/quick", 32, 20_000);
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
        load(path, clients, Math.max(2, pages / 5));
        shop.requests.set(0);
        shop.peak.set(0);
        long start = System.nanoTime();
        double[] millis = load(path, clients, pages);
        double seconds = (System.nanoTime() - start) / 1e9;
        System.out.printf(
                "| %s | %d | %.1f | %.1f | %.1f | %s |%n",
                title,
                clients,
                millis[pages / 2],
                millis[pages * 99 / 100],
                pages / seconds,
                shop.requests.get() == 0
                        ? " | "
                        : "%.1f | %s".formatted(shop.requests.get() / (double) pages, shop.peak));
    }

    /** Each client asks for the page again as soon as it has it. Gives the times, sorted. */
    private double[] load(String path, int clients, int pages) {
        var millis = new double[pages];
        var next = new AtomicInteger();
        Runnable visitor = () -> {
            for (int i = next.getAndIncrement(); i < pages; i = next.getAndIncrement()) {
                long start = System.nanoTime();
                get(path);
                millis[i] = (System.nanoTime() - start) / 1e6;
            }
        };
        CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(visitor, Thread::startVirtualThread))
                        .limit(clients)
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        Arrays.sort(millis);
        return millis;
    }

    /** A page that is not whole would be quick for the wrong reason, so it ends the benchmark. */
    private void get(String path) {
        var page = new CompletableFuture<Object>();
        vertx.runOnContext(_ -> client.request(new RequestOptions().setAbsoluteURI(service + path))
                .compose(HttpClientRequest::send)
                .compose(answer -> answer.statusCode() == 200 && answer.getHeader("Sluice-Partial") == null
                        ? answer.body()
                        : Future.failedFuture(path + " is not whole: " + answer.statusCode()))
                .onSuccess(page::complete)
                .onFailure(page::completeExceptionally));
        page.join();
    }
}
