package dev.sluice.bench.upload;

import static java.util.Map.entry;

import dev.sluice.testing.Minio;
import dev.sluice.testing.SampleFiles;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;

/** The cases in which files are downloaded, or only compared. */
final class BothWays {
    private static final int PARALLEL = 64;
    private static final String URL = "s3://" + Minio.BUCKET + "/";
    private static final String REMOTE = ":s3:" + Minio.BUCKET + "/";

    private final Rig rig;

    private interface Download {
        Cost into(Path folder) throws IOException, InterruptedException;
    }

    BothWays(Rig rig) {
        this.rig = rig;
    }

    void download() throws IOException, InterruptedException {
        Data data = rig.data(20_000, Rig.SMALL);
        try (var bucket = new Bucket(data)) {
            race("20,000 files from S3, 64 in flight", data, bucket.url(), PARALLEL, Rig.WARM_UPS);
        }
    }

    void downloadLarge() throws IOException, InterruptedException {
        Data data = rig.data(4, 256 << 20);
        try (var minio = Minio.start(rig.scratch)) {
            rig.programs.s5cmd(data, minio.endpoint(), Bucket.PREFIX, 16);
            race("4 files of 256 MiB from MinIO, 16 in flight", data, minio.endpoint(), 16, 3);
        }
    }

    /** The peers compare sizes and the listing's times, and read no file. Sluice has the record of an earlier run. */
    void sync() throws IOException, InterruptedException {
        Data data = rig.data(200_000, Rig.SMALL);
        String folder = data.folder().toString();
        try (var bucket = new Bucket(data);
                var service = new Service(rig.scratch, remotes(bucket.url(), PARALLEL), "")) {
            String url = bucket.url();
            Rig.Run warm = () -> {
                Cost cost = syncUnchanged(service, data);
                requireListed(data, bucket.takeListings());
                return cost;
            };
            for (int i = 0; i < 3; i++) {
                warm.run();
            }
            Function<String[], Rig.Run> idle = command -> () -> {
                Cost cost = rig.programs.run(url, command);
                requireListed(data, bucket.takeListings());
                return cost;
            };
            Rig.Run sluice = idle.apply(new String[] {Programs.SLUICE, "sync", folder, URL + Bucket.PREFIX, "--quiet"});
            rig.report.note(
                    "The first `sync` of 200,000 files that another program sent, which reads each for its MD5",
                    "%.1f s".formatted(sluice.run().seconds()));
            rig.compare(
                    "A sync of 200,000 files with nothing to do",
                    () -> {},
                    List.of(
                            entry("Sluice", warm),
                            entry("Sluice, by the command", sluice),
                            entry(
                                    "s5cmd",
                                    idle.apply(
                                            s5cmd(url, "sync", "--delete", folder + "/", URL + Bucket.PREFIX + "/"))),
                            entry(
                                    "rclone",
                                    idle.apply(rclone(
                                            url,
                                            "sync",
                                            "--update",
                                            "--use-server-modtime",
                                            folder,
                                            REMOTE + Bucket.PREFIX)))));
        }
    }

    void syncMillion() throws IOException, InterruptedException {
        Data data = rig.data(1_000_000, Rig.SMALL);
        try (var bucket = new Bucket(data);
                var service = new Service(rig.scratch, remotes(bucket.url(), PARALLEL), "-Xmx128m")) {
            for (String run : List.of("with no record, so that each is read for its MD5", "the next time")) {
                Cost cost = syncUnchanged(service, data);
                rig.report.note(
                        "A sync of 1,000,000 files with nothing to do, in a 128 MB heap, " + run,
                        "%.1f s, %.0f MB; %,d listing requests, and no other"
                                .formatted(cost.seconds(), cost.peakMegabytes(), bucket.takeListings()));
            }
        }
    }

    private static Cost syncUnchanged(Service service, Data data) throws IOException, InterruptedException {
        String job =
                "{\"from\": \"data:%s\", \"to\": \"s3:%s\", \"mode\": \"sync\"}".formatted(data.name(), Bucket.PREFIX);
        var id = new AtomicReference<String>();
        Cost cost = service.measure(() -> {
            id.set(service.post("/api/v1/jobs", job).id());
            service.finish(id.get());
        });
        Rig.requireAll(data, (int) service.get(id.get(), "0s").files().unchanged());
        return cost;
    }

    private void race(String work, Data data, String url, int parallel, int warmUps)
            throws IOException, InterruptedException {
        Map<String, String> digests = SampleFiles.in(data.folder());
        Function<Download, Rig.Run> checked = download -> () -> {
            Path folder = Files.createTempDirectory(rig.scratch, "down");
            Programs.chore("sync");
            Cost cost = download.into(folder);
            if (!SampleFiles.in(folder).equals(digests)) {
                throw new IllegalStateException("The folder does not have what the bucket has");
            }
            return cost;
        };
        String each = Integer.toString(Math.max(1, parallel / data.count()));
        try (var service = new Service(rig.scratch, remotes(url, parallel), "")) {
            Rig.Run sluice = checked.apply(folder -> service.measure(() -> service.finish(service.post(
                            "/api/v1/jobs",
                            "{\"from\": \"s3:%s\", \"to\": \"scratch:%s\"}"
                                    .formatted(Bucket.PREFIX, folder.getFileName()))
                    .id())));
            for (int i = 0; i < warmUps; i++) {
                sluice.run();
            }
            rig.compare(
                    work,
                    () -> {},
                    List.of(
                            entry("Sluice", sluice),
                            entry(
                                    "s5cmd",
                                    checked.apply(folder -> rig.programs.run(
                                            url,
                                            s5cmd(
                                                    url,
                                                    "--numworkers=" + parallel,
                                                    "cp",
                                                    "--concurrency=" + each,
                                                    URL + Bucket.PREFIX + "/*",
                                                    folder + "/")))),
                            entry(
                                    "rclone",
                                    checked.apply(folder -> rig.programs.run(
                                            url,
                                            rclone(
                                                    url,
                                                    "copy",
                                                    "--transfers=" + parallel,
                                                    "--multi-thread-streams=" + each,
                                                    "--no-check-dest",
                                                    "--ignore-checksum",
                                                    "--use-server-modtime",
                                                    "--s3-no-head-object",
                                                    REMOTE + Bucket.PREFIX,
                                                    folder.toString()))))));
        }
    }

    private String remotes(String endpoint, int parallel) {
        return """
                remotes:
                  data: {type: file, path: "%s"}
                  scratch: {type: file, path: "%s", writable: true, max-parallel: %d}
                """.formatted(rig.root, rig.scratch, parallel) + rig.s3("s3", endpoint, parallel);
    }

    private static void requireListed(Data data, int listings) {
        if (listings < data.count() / 1000) {
            throw new IllegalStateException("Only " + listings + " pages were listed");
        }
    }

    private static String[] s5cmd(String endpoint, String... arguments) {
        return Stream.concat(Stream.of("s5cmd", "--log=error", "--endpoint-url=" + endpoint), Stream.of(arguments))
                .toArray(String[]::new);
    }

    private static String[] rclone(String endpoint, String... arguments) {
        Stream<String> usual = Stream.of(
                "rclone",
                "--quiet",
                "--config=/dev/null",
                "--fast-list",
                "--s3-list-version=2",
                "--s3-no-check-bucket",
                "--s3-provider=Minio",
                "--s3-env-auth",
                "--s3-endpoint=" + endpoint);
        return Stream.concat(usual, Stream.of(arguments)).toArray(String[]::new);
    }
}
