package dev.sluice.bench.upload;

import dev.sluice.testing.Minio;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What every case works with: the data, the target, the programs, and the report. */
final class Rig implements AutoCloseable {
    static final int ROUNDS = Integer.parseInt(System.getenv().getOrDefault("ROUNDS", "3"));
    static final int SMALL = 4 << 10;

    /** On two busy cores, the JVM's compiler needs about this many runs of 20,000 files. */
    static final int WARM_UPS = 10;

    final Path root = Files.createDirectories(
            Path.of(System.getenv().getOrDefault("BENCH_DIR", "target/bench")).toAbsolutePath());
    final Path scratch = Files.createTempDirectory(root, "run");
    final Target target = new Target();
    final Programs programs = new Programs(scratch);
    final Report report = new Report();

    /** One run of one program. */
    interface Run {
        Cost run() throws IOException, InterruptedException;
    }

    Rig() throws IOException {}

    Data data(int count, long size) throws IOException {
        return Data.of(root, count, size);
    }

    /** The settings of a service with the remotes {@code data}, {@code s3} and {@code http}. */
    String remotes(String endpoint, int parallel) {
        return """
                remotes:
                  data: {type: file, path: "%s"}
                  http: {type: http, url: "%s", max-parallel: %d}
                """.formatted(root, endpoint, parallel) + s3("s3", endpoint, parallel);
    }

    /** One more line for such settings. */
    String s3(String name, String endpoint, int parallel) {
        return """
                  %s: {type: s3, bucket: %s, endpoint: "%s", access-key: %s, secret-key: %s, max-parallel: %d, allow: [read, write, delete]}
                """.formatted(name, Minio.BUCKET, endpoint, Minio.ACCESS_KEY, Minio.SECRET_KEY, parallel);
    }

    /** A service that sends to the target, and has sent 20,000 small files to this location {@link #WARM_UPS} times. */
    Service warmService(int parallel, String to) throws IOException, InterruptedException {
        Data data = data(20_000, SMALL);
        var service = new Service(scratch, remotes(target.url(), parallel), "");
        for (int i = 0; i < WARM_UPS; i++) {
            checked(data, Target.Conduct.PROMPT, () -> service.upload(data, to));
        }
        return service;
    }

    /** Makes a run against the target, and fails unless every file arrived whole. */
    Cost checked(Data data, Target.Conduct conduct, Run run) throws IOException, InterruptedException {
        target.reset(conduct, data.size());
        Cost cost = run.run();
        requireAll(data, target.seen().files());
        return cost;
    }

    static void requireAll(Data data, int arrived) {
        if (arrived != data.count()) {
            throw new IllegalStateException("Only %d of %d files arrived whole".formatted(arrived, data.count()));
        }
    }

    /**
     * Runs the programs in turn, round after round, so that a change in the machine hits all alike. Sluice is first. The
     * setup puts the files in the same state before each run, so that no program warms them for the next.
     */
    void compare(String work, Runnable setup, List<Map.Entry<String, Run>> programs)
            throws IOException, InterruptedException {
        var costs = new LinkedHashMap<String, List<Cost>>();
        for (int round = 0; round < ROUNDS; round++) {
            for (var program : programs) {
                setup.run();
                Cost cost = program.getValue().run();
                System.err.printf("%s: %s %s%n", work, program.getKey(), cost);
                costs.computeIfAbsent(program.getKey(), _ -> new ArrayList<>()).add(cost);
            }
        }
        costs.forEach((program, runs) -> report.add(work, program, Cost.median(runs)));
    }

    @Override
    public void close() {
        target.close();
        Programs.chore("rm", "-r", scratch.toString());
    }
}
