package dev.sluice.bench.toolkit;

import dev.sluice.concurrent.io.Backend;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Measures the toolkit, with the cases that its arguments name or with all, and prints Markdown tables. {@code
 * scripts/bench toolkit} starts it.
 */
public final class ToolkitBenchmark {
    private interface Case {
        void run() throws Exception;
    }

    private ToolkitBenchmark() {}

    public static void main(String[] names) throws Exception {
        Locale.setDefault(Locale.ROOT);
        var cases = new LinkedHashMap<String, Case>();
        cases.put("flow", ToolkitBenchmark::flow);
        cases.put("reactor", ToolkitBenchmark::reactor);
        cases.put("routines", ToolkitBenchmark::routines);
        cases.put("ping-pong", ToolkitBenchmark::pingPong);
        List<String> chosen = names.length == 0 ? List.copyOf(cases.keySet()) : List.of(names);
        if (!cases.keySet().containsAll(chosen)) {
            System.err.println("The cases are: " + String.join(" ", cases.keySet()));
            System.exit(2);
        }
        for (String name : chosen) {
            cases.get(name).run();
        }
    }

    private static void flow() throws RunnerException {
        header("Limiter", "An empty task", "10,000 uneven tasks");
        limiter("`Flow`", "flow");
        limiter("`Semaphore` and virtual threads", "semaphore");
        limiter("`Gatherers.mapConcurrent`", "mapConcurrent");
        limiter("Mutiny's `merge` on virtual threads", "merge");
        row("`Flow`, of ready Unis", nanos(TaskCost.class, "flowOfUnis"), "");
        row("Mutiny's `merge`, of ready Unis", nanos(TaskCost.class, "mergeOfUnis"), "");
    }

    private static void limiter(String label, String method) throws RunnerException {
        Result<?> uneven = measure(options(TaskCost.class, method)
                .param("uneven", "true")
                .mode(Mode.SingleShotTime)
                .warmupIterations(1)
                .measurementIterations(3));
        double seconds = uneven.getStatistics().getPercentile(50) * TaskCost.TASKS / 1e9;
        row(label, nanos(TaskCost.class, method), "%.2f s".formatted(seconds));
    }

    private static void reactor() throws RunnerException {
        header("On a reactor", "An empty step");
        row("`later`", nanos(StepCost.class, "callbacks"));
        row("`Fibers.await`", nanos(StepCost.class, "awaits"));
        row("`fiberwise`", nanos(StepCost.class, "fiberwise"));
    }

    private static void routines() throws RunnerException, InterruptedException {
        header("100,000 jobs as", "Ten empty steps", "Heap for each, asleep");
        var cost = new RoutineCost();
        cost.start();
        try {
            row("Routines", nanos(RoutineCost.class, "routines"), cost.bytesPerSleepingRoutine() + " B");
            row("Virtual threads", nanos(RoutineCost.class, "virtualThreads"), cost.bytesPerSleepingThread() + " B");
            Duration watched = Duration.ofSeconds(2);
            System.out.printf(
                    "%nWhile the routines slept, their event loops used %d µs of CPU in %d s.%n",
                    cost.cpuWhileAsleep(watched).toNanos() / 1_000, watched.toSeconds());
        } finally {
            cost.stop();
        }
    }

    private static void pingPong() throws InterruptedException {
        header("Back end", "Round trips a second, 100 pairs", "5,000 pairs");
        // The actors' code is common to all, and the first back end should not pay for compiling it.
        var _ = Rally.roundTripsPerSecond(Backend.NIO, 100);
        for (Backend backend : Backend.values()) {
            if (backend.whyUnavailable().isPresent()) {
                row(backend.toString(), "Unavailable", backend.whyUnavailable().orElseThrow());
            } else {
                row(
                        backend.toString(),
                        "%,.0f".formatted(Rally.roundTripsPerSecond(backend, 100)),
                        "%,.0f".formatted(Rally.roundTripsPerSecond(backend, 5_000)));
            }
        }
    }

    /** The median iteration, and in brackets the fastest and the slowest. */
    private static String nanos(Class<?> benchmark, String method) throws RunnerException {
        var times = measure(options(benchmark, method)).getStatistics();
        return "%,.0f ns (%,.0f to %,.0f)".formatted(times.getPercentile(50), times.getMin(), times.getMax());
    }

    private static ChainedOptionsBuilder options(Class<?> benchmark, String method) {
        return new OptionsBuilder()
                .include(Pattern.quote(benchmark.getName() + "." + method) + "$")
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
    }

    private static Result<?> measure(ChainedOptionsBuilder options) throws RunnerException {
        return new Runner(options.build()).runSingle().getPrimaryResult();
    }

    private static void header(String... columns) {
        System.out.println();
        row(columns);
        System.out.println("|---|" + "--:|".repeat(columns.length - 1));
    }

    private static void row(String... cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }
}
