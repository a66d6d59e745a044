package dev.sluice.bench.upload;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** What one run took. */
record Cost(double seconds, double cpuSeconds, double peakMegabytes) {
    static Cost median(List<Cost> runs) {
        return new Cost(median(runs, Cost::seconds), median(runs, Cost::cpuSeconds), median(runs, Cost::peakMegabytes));
    }

    static <T> double median(List<T> runs, ToDoubleFunction<T> figure) {
        return runs.stream().mapToDouble(figure).sorted().toArray()[runs.size() / 2];
    }

    static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }
}
