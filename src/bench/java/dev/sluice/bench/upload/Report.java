package dev.sluice.bench.upload;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/** The results, as Markdown tables and as a chart. */
final class Report {
    private static final int BAR = 18;
    private static final int BARS_LEFT = 160;
    private static final int MAX_BAR = 430;

    private final Map<String, SequencedMap<String, Cost>> races = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();

    /** The first program of each work is the one that the others are compared with. */
    void add(String work, String program, Cost cost) {
        races.computeIfAbsent(work, _ -> new LinkedHashMap<>()).put(program, cost);
    }

    void note(String what, String result) {
        notes.add("| %s | %s |".formatted(what, result));
    }

    void print(PrintStream out) {
        out.println("| Work | Program | Time | Against Sluice | CPU | Peak memory |\n|---|---|--:|--:|--:|--:|");
        races.forEach((work, costs) -> costs.forEach((program, cost) -> {
            var first = costs.firstEntry();
            boolean own = program.equals(first.getKey());
            out.printf(
                    "| %s | %s | %.2f s | %s | %.2f s | %.0f MB |%n",
                    own ? work : "",
                    program,
                    cost.seconds(),
                    own
                            ? ""
                            : "%.2f×"
                                    .formatted(cost.seconds() / first.getValue().seconds()),
                    cost.cpuSeconds(),
                    cost.peakMegabytes());
        }));
        out.println("\n| Work | Result |\n|---|---|");
        notes.forEach(out::println);
    }

    /** Each work has its own scale. */
    String chart() {
        var shapes = new StringBuilder();
        int y = 0;
        for (var race : races.entrySet()) {
            y += BAR + 14;
            shapes.append("<text x='10' y='%d' font-weight='bold'>%s</text>\n".formatted(y - 6, race.getKey()));
            double longest = race.getValue().values().stream()
                    .mapToDouble(Cost::seconds)
                    .max()
                    .orElseThrow();
            String colour = "#0b7285";
            for (var run : race.getValue().entrySet()) {
                double seconds = run.getValue().seconds();
                long width = Math.round(MAX_BAR * seconds / longest);
                shapes.append(
                        "<text x='10' y='%d'>%s</text><rect x='%d' y='%d' width='%d' height='%d' rx='2' fill='%s'/><text x='%d' y='%d'>%.2f s</text>\n"
                                .formatted(
                                        y + 12,
                                        run.getKey(),
                                        BARS_LEFT,
                                        y,
                                        width,
                                        BAR - 3,
                                        colour,
                                        BARS_LEFT + width + 6,
                                        y + 12,
                                        seconds));
                colour = "#adb5bd";
                y += BAR;
            }
        }
        return """
                <svg xmlns='http://www.w3.org/2000/svg' width='660' height='%d' font-family='sans-serif' font-size='13' fill='#212529'>
                <title>Seconds; shorter is better</title>
                <rect width='100%%' height='100%%' rx='6' fill='#fff'/>
                %s</svg>
                """.formatted(y + 12, shapes);
    }
}
