package dev.sluice.bench.upload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.testing.Minio;
import dev.sluice.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** The command lines of Sluice and its peers, each as fast as its flags make it. */
final class Programs {
    static final String SLUICE = Path.of("sluice").toAbsolutePath().toString();

    private final Path scratch;

    Programs(Path scratch) {
        this.scratch = scratch;
    }

    Cost sluice(Data data, String endpoint, String prefix, int parallel) throws IOException {
        return run(
                endpoint,
                SLUICE,
                "upload",
                data.folder().toString(),
                "s3://" + Minio.BUCKET + "/" + prefix,
                "-p",
                "" + parallel,
                "--quiet");
    }

    /** Its workers send files, and each sends several parts; so with few files the parts get the parallelism. */
    Cost s5cmd(Data data, String endpoint, String prefix, int parallel) throws IOException {
        return run(
                endpoint,
                "s5cmd",
                "--log=error",
                "--endpoint-url=" + endpoint,
                "--numworkers=" + parallel,
                "cp",
                "--concurrency=" + Math.max(1, parallel / data.count()),
                data.folder() + "/",
                "s3://" + Minio.BUCKET + "/" + prefix + "/");
    }

    /** It neither lists the destination, nor looks at what it sent, nor hashes a large file before it starts. */
    Cost rclone(Data data, String endpoint, String prefix, int parallel) throws IOException {
        return run(
                endpoint,
                "rclone",
                "copy",
                "--quiet",
                "--config=/dev/null",
                "--transfers=" + parallel,
                "--s3-upload-concurrency=" + Math.max(1, parallel / data.count()),
                "--s3-chunk-size=16M",
                "--no-check-dest",
                "--ignore-checksum",
                "--s3-no-head",
                "--s3-no-check-bucket",
                "--s3-disable-checksum",
                "--s3-provider=Minio",
                "--s3-env-auth",
                "--s3-endpoint=" + endpoint,
                data.folder().toString(),
                ":s3:" + Minio.BUCKET + "/" + prefix);
    }

    Cost curl(Data data, String endpoint, int parallel) throws IOException {
        Path list = Files.write(
                scratch.resolve("curl.list"),
                IntStream.range(0, data.count())
                        .mapToObj(Data::key)
                        .map(key -> "upload-file = \"%s\"\nurl = \"%s/%s\""
                                .formatted(data.folder().resolve(key), endpoint, key))
                        .toList());
        return run(
                endpoint,
                "curl",
                "-q",
                "-fs",
                "--no-progress-meter",
                "--noproxy",
                "*",
                "-H",
                "Expect:",
                "--parallel",
                "--parallel-immediate",
                "--parallel-max",
                "" + parallel,
                "-K",
                list.toString());
    }

    /** Runs a command to its end under GNU time. Whether it delivered is judged at the destination. */
    Cost run(String endpoint, String... command) throws IOException {
        Path times = scratch.resolve("times");
        var builder = new ProcessBuilder("/usr/bin/time", "-q", "-f", "%U %S %M", "-o", times.toString());
        builder.command().addAll(List.of(command));
        builder.environment().keySet().removeIf(name -> name.matches("(AWS|RCLONE)_.*"));
        builder.environment()
                .putAll(Map.of(
                        "AWS_EC2_METADATA_DISABLED",
                        "true",
                        "AWS_ENDPOINT_URL",
                        endpoint,
                        "AWS_REGION",
                        "us-east-1",
                        "AWS_ACCESS_KEY_ID",
                        Minio.ACCESS_KEY,
                        "AWS_SECRET_ACCESS_KEY",
                        Minio.SECRET_KEY,
                        "XDG_STATE_HOME",
                        scratch.toString()));
        builder.redirectErrorStream(true)
                .redirectOutput(scratch.resolve("output").toFile());
        long start = System.nanoTime();
        builder.start().onExit().orTimeout(20, TimeUnit.MINUTES).join();
        double seconds = Cost.secondsSince(start);
        try (var figures = new Scanner(times, UTF_8).useLocale(Locale.ROOT)) {
            return new Cost(seconds, figures.nextDouble() + figures.nextDouble(), figures.nextLong() * 1024 / 1e6);
        }
    }

    /** Runs a program that is not measured, and fails if it does. */
    static void chore(String... command) {
        ServerProcess.run(List.of(command), Map.of());
    }
}
