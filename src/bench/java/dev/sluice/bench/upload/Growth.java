package dev.sluice.bench.upload;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** How the time and the memory of each mode grow when its work is ten times as much. */
record Growth(Rig rig) {
    private static final int USUAL = 20_000;

    private interface Mode {
        Cost run(Service service, Data data) throws IOException, InterruptedException;
    }

    void run() throws IOException, InterruptedException {
        Data usual = rig.data(USUAL, Rig.SMALL);
        Data large = rig.data(10 * USUAL, Rig.SMALL);
        try (var small = new Bucket(usual);
                var big = new Bucket(large)) {
            String settings = """
                    remotes:
                      data: {type: file, path: "%s"}
                      scratch: {type: file, path: "%s", allow: [read, write, delete], max-parallel: 64}
                    """.formatted(rig.root, rig.scratch)
                    + rig.s3("target", rig.target.url(), 64)
                    + rig.s3(bucketOf(usual), small.url(), 64)
                    + rig.s3(bucketOf(large), big.url(), 64);
            compare("`upload` by S3", settings, usual, large, this::upload);
            compare("`copy` from S3", settings, usual, large, this::download);
            compare("`sync` to S3 with nothing to do", settings, usual, large, this::sync);
            compare("`verify` against S3", settings, usual, large, this::verify);
            compare("`move` between two folders", settings, usual, large, this::move);
        }
    }

    private void compare(String mode, String settings, Data usual, Data large, Mode work)
            throws IOException, InterruptedException {
        Cost one;
        Cost ten;
        try (var service = new Service(rig.scratch, settings, "-Xmx128m")) {
            for (int i = 0; i < Rig.WARM_UPS / 2; i++) {
                work.run(service, usual);
            }
            usual.cache();
            one = work.run(service, usual);
            large.cache();
            ten = work.run(service, large);
        }
        rig.report.note(
                mode + ", %,d and then %,d files".formatted(usual.count(), large.count()),
                "%.2f s and %.1f s (%.1f times); %.0f MB and %.0f MB"
                        .formatted(
                                one.seconds(),
                                ten.seconds(),
                                ten.seconds() / one.seconds(),
                                one.peakMegabytes(),
                                ten.peakMegabytes()));
    }

    private Cost upload(Service service, Data data) throws IOException, InterruptedException {
        return rig.checked(data, Target.Conduct.PROMPT, () -> service.upload(data, "target:"));
    }

    private Cost download(Service service, Data data) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory(rig.scratch, "down");
        Programs.chore("sync");
        Cost cost = job(service, "copy", bucketOf(data) + ":" + Bucket.PREFIX, inScratch(folder));
        Programs.chore("diff", "-rq", data.folder().toString(), folder.toString());
        return cost;
    }

    /** The first one makes the record, and is not measured. */
    private Cost sync(Service service, Data data) throws IOException, InterruptedException {
        job(service, "sync", "data:" + data.name(), bucketOf(data) + ":" + Bucket.PREFIX);
        return job(service, "sync", "data:" + data.name(), bucketOf(data) + ":" + Bucket.PREFIX);
    }

    private Cost verify(Service service, Data data) throws IOException, InterruptedException {
        return job(service, "verify", "data:" + data.name(), bucketOf(data) + ":" + Bucket.PREFIX);
    }

    private Cost move(Service service, Data data) throws IOException, InterruptedException {
        Path from = Files.createTempDirectory(rig.scratch, "from");
        Path to = Files.createTempDirectory(rig.scratch, "to");
        Programs.chore("cp", "-al", data.folder() + "/.", from.toString());
        Programs.chore("sync");
        Cost cost = job(service, "move", inScratch(from), inScratch(to));
        Programs.chore("diff", "-rq", data.folder().toString(), to.toString());
        return cost;
    }

    private static Cost job(Service service, String mode, String from, String to)
            throws IOException, InterruptedException {
        String request = "{\"mode\": \"%s\", \"from\": \"%s\", \"to\": \"%s\"}".formatted(mode, from, to);
        return service.measure(
                () -> service.finish(service.post("/api/v1/jobs", request).id()));
    }

    private static String bucketOf(Data data) {
        return "bucket" + data.count();
    }

    private static String inScratch(Path folder) {
        return "scratch:" + folder.getFileName();
    }
}
