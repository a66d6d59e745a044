package dev.sluice.bench.web;

import dev.sluice.testing.SluiceProcess;
import io.quarkus.bootstrap.util.IoUtils;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Measures the lab's three styles from outside the service. {@code scripts/bench styles} starts it. */
public final class StylesBenchmark {
    private static final List<String> STYLES = List.of("callbacks", "uni", "sequential");
    private static final int CLIENTS = 64;
    private static final int WARM_UP_ROUNDS = 3;
    private static final int ROUNDS = 3;

    private StylesBenchmark() {}

    public static void main(String[] arguments) throws IOException {
        Locale.setDefault(Locale.ROOT);
        Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
        Path folder = Files.createTempDirectory("sluice-bench");
        try (var sluice = SluiceProcess.serve(folder, "lab: { enabled: true }", Map.of("SLUICE_JAVA_OPTS", ""))) {
            var visitors = new Visitors(vertx, sluice.url());
            System.out.println("| Each step waits for | Style | Requests a second | Median ms | Slowest 1% ms |");
            System.out.println("|---|---|--:|--:|--:|");
            compare(visitors, "tick", 30_000);
            compare(visitors, "http", 8_000);
        } finally {
            vertx.close().toCompletionStage().toCompletableFuture().join();
            IoUtils.recursiveDelete(folder);
        }
    }

    /** The styles take turns, since they share code that the first to run would otherwise pay for compiling. */
    private static void compare(Visitors visitors, String io, int requests) {
        var rounds = new LinkedHashMap<String, List<Visitors.Times>>();
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            for (String style : STYLES) {
                var times = visitors.load("/api/v1/lab/styles/" + style + "?trace=off&io=" + io, CLIENTS, requests);
                if (round >= 0) {
                    rounds.computeIfAbsent(style, _ -> new ArrayList<>()).add(times);
                }
            }
        }
        rounds.forEach((style, all) -> {
            all.sort(Comparator.comparingDouble(Visitors.Times::perSecond));
            Visitors.Times middle = all.get(ROUNDS / 2);
            System.out.printf(
                    "| %s | %s | %,.0f | %.1f | %.1f |%n",
                    io, style, middle.perSecond(), middle.medianMillis(), middle.slowestPercentMillis());
        });
    }
}
