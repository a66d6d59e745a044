package dev.sluice.bench.upload;

import static java.util.Map.entry;

import dev.sluice.testing.Minio;
import dev.sluice.testing.SampleFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** The cases in which Sluice and its peers do the same work. */
final class Races {
    private final Rig rig;
    private final Programs programs;
    private final String url;

    Races(Rig rig) {
        this.rig = rig;
        this.programs = rig.programs;
        this.url = rig.target.url();
    }

    void s3() throws IOException, InterruptedException {
        Data data = rig.data(20_000, Rig.SMALL);
        toTarget("20,000 files by S3, 64 in flight", data, data::cache, 64, Target.Conduct.PROMPT);
    }

    void cold() throws IOException, InterruptedException {
        Data data = rig.data(20_000, Rig.SMALL);
        toTarget("20,000 files by S3, read from the disk", data, data::evict, 64, Target.Conduct.PROMPT);
    }

    void latency() throws IOException, InterruptedException {
        Data data = rig.data(20_000, Rig.SMALL);
        toTarget("20,000 files at 20 ms, 64 in flight (ideal 6.25 s)", data, data::cache, 64, Target.Conduct.slow(20));
    }

    void faults() throws IOException, InterruptedException {
        Data data = rig.data(2_000, Rig.SMALL);
        toTarget(
                "2,000 files at 5 ms, 16 in flight, a tenth failing",
                data,
                data::cache,
                16,
                new Target.Conduct(5, Integer.MAX_VALUE, 0.1));
    }

    /** Without rclone, which takes minutes here. */
    void capacity() throws IOException, InterruptedException {
        Data data = rig.data(2_000, Rig.SMALL);
        var conduct = new Target.Conduct(20, 8, 0);
        var refusals = new ArrayList<Integer>();
        rig.compare(
                "2,000 files at 20 ms, told 64, taking 8 (ideal 5 s)",
                data::cache,
                List.of(
                        entry("Sluice", () -> {
                            // A new service for each round, because one that has run knows the capacity.
                            try (var service = rig.warmService(64, "s3:")) {
                                Cost cost = rig.checked(data, conduct, () -> service.upload(data, "s3:"));
                                refusals.add(rig.target.seen().refusals());
                                return cost;
                            }
                        }),
                        entry("s5cmd", () -> rig.checked(data, conduct, () -> programs.s5cmd(data, url, "x", 64)))));
        rig.report.note(
                "Refusals that Sluice got while finding that capacity",
                "%.0f".formatted(Cost.median(refusals, it -> it)));
    }

    void put() throws IOException, InterruptedException {
        Data data = rig.data(20_000, Rig.SMALL);
        try (var service = rig.warmService(64, "http:")) {
            rig.compare(
                    "20,000 files by plain PUT, 64 in flight",
                    data::cache,
                    List.of(
                            entry(
                                    "Sluice",
                                    () -> rig.checked(
                                            data, Target.Conduct.PROMPT, () -> service.upload(data, "http:"))),
                            entry(
                                    "curl",
                                    () -> rig.checked(
                                            data, Target.Conduct.PROMPT, () -> programs.curl(data, url, 64)))));
        }
    }

    void command() throws IOException, InterruptedException {
        for (int count : List.of(200, 200_000)) {
            Data data = rig.data(count, Rig.SMALL);
            rig.compare(
                    "%,d files by the command, its start included".formatted(count),
                    data::cache,
                    List.of(
                            entry(
                                    "Sluice",
                                    () -> rig.checked(
                                            data, Target.Conduct.PROMPT, () -> programs.sluice(data, url, "x", 64))),
                            entry(
                                    "s5cmd",
                                    () -> rig.checked(
                                            data, Target.Conduct.PROMPT, () -> programs.s5cmd(data, url, "x", 64)))));
        }
    }

    void minio() throws IOException, InterruptedException {
        toMinio("2,000 files to MinIO, 64 in flight", rig.data(2_000, Rig.SMALL), 64);
        toMinio("4 files of 256 MiB to MinIO, 16 in flight", rig.data(4, 256 << 20), 16);
    }

    private void toTarget(String work, Data data, Runnable setup, int parallel, Target.Conduct conduct)
            throws IOException, InterruptedException {
        try (var service = rig.warmService(parallel, "s3:")) {
            rig.compare(
                    work,
                    setup,
                    List.of(
                            entry("Sluice", () -> rig.checked(data, conduct, () -> service.upload(data, "s3:"))),
                            entry(
                                    "s5cmd",
                                    () -> rig.checked(data, conduct, () -> programs.s5cmd(data, url, "x", parallel))),
                            entry(
                                    "rclone",
                                    () -> rig.checked(
                                            data, conduct, () -> programs.rclone(data, url, "x", parallel)))));
        }
    }

    private interface Sender {
        Cost send(String prefix) throws IOException, InterruptedException;
    }

    private void toMinio(String work, Data data, int parallel) throws IOException, InterruptedException {
        try (var minio = Minio.start(rig.scratch);
                var service = new Service(rig.scratch, rig.remotes(minio.endpoint(), parallel), "")) {
            for (int i = 0; i < 3; i++) {
                service.upload(data, "s3:warm");
            }
            Map<String, String> digests = SampleFiles.in(data.folder());
            Function<Sender, Rig.Run> readBack = sender -> () -> {
                String prefix = UUID.randomUUID().toString();
                Programs.chore("sync");
                Cost cost = sender.send(prefix);
                if (!minio.digests(prefix).equals(digests)) {
                    throw new IllegalStateException("MinIO does not have what was sent");
                }
                return cost;
            };
            rig.compare(
                    work,
                    data::cache,
                    List.of(
                            entry("Sluice", readBack.apply(prefix -> service.upload(data, "s3:" + prefix))),
                            entry(
                                    "s5cmd",
                                    readBack.apply(prefix -> programs.s5cmd(data, minio.endpoint(), prefix, parallel))),
                            entry(
                                    "rclone",
                                    readBack.apply(
                                            prefix -> programs.rclone(data, minio.endpoint(), prefix, parallel)))));
        }
    }
}
