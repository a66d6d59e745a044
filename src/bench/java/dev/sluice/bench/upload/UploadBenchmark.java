package dev.sluice.bench.upload;

import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Measures moving files, with the cases that its arguments name or with all. {@code scripts/bench} starts it. */
public final class UploadBenchmark {
    private interface Case {
        void run() throws Exception;
    }

    private UploadBenchmark() {}

    public static void main(String[] names) throws Exception {
        Locale.setDefault(Locale.ROOT);
        try (var rig = new Rig()) {
            Map<String, Case> cases = cases(rig);
            List<String> chosen = names.length == 0 ? List.copyOf(cases.keySet()) : List.of(names);
            if (!cases.keySet().containsAll(chosen)) {
                System.err.println("The cases are: " + String.join(" ", cases.keySet()));
                return;
            }
            try {
                for (String name : chosen) {
                    cases.get(name).run();
                }
            } finally {
                rig.report.print(System.out);
                System.err.println(
                        "The chart is " + Files.writeString(rig.root.resolve("performance.svg"), rig.report.chart()));
            }
        }
    }

    private static Map<String, Case> cases(Rig rig) {
        var races = new Races(rig);
        var bothWays = new BothWays(rig);
        var trials = new Trials(rig);
        var cases = new LinkedHashMap<String, Case>();
        cases.put("s3", races::s3);
        cases.put("cold", races::cold);
        cases.put("put", races::put);
        cases.put("command", races::command);
        cases.put("latency", races::latency);
        cases.put("faults", races::faults);
        cases.put("capacity", races::capacity);
        cases.put("minio", races::minio);
        cases.put("download", bothWays::download);
        cases.put("download-large", bothWays::downloadLarge);
        cases.put("sync", bothWays::sync);
        cases.put("sync-million", bothWays::syncMillion);
        cases.put("sftp", new SftpRaces(rig)::run);
        cases.put("scale", trials::scale);
        cases.put("growth", new Growth(rig)::run);
        cases.put("bodies", trials::bodies);
        cases.put("start", trials::start);
        cases.put("cluster", trials::cluster);
        cases.put("fresh-nodes", new FreshNodes(rig)::run);
        return cases;
    }
}
