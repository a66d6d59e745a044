package dev.sluice.bench.upload;

import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobJson;
import dev.sluice.engine.job.JobState;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The service, started by its launcher as a user starts it. */
final class Service implements AutoCloseable {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final int port;
    private final Process process;
    private final double startSeconds;

    /** Returns once it is ready. The settings are what goes below {@code sluice:}. */
    Service(Path scratch, String settings, String javaOptions) throws IOException, InterruptedException {
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path folder = Files.createTempDirectory(scratch, "service");
        Files.writeString(folder.resolve("sluice.yaml"), "sluice:\n" + settings.indent(2));
        var builder = new ProcessBuilder(Programs.SLUICE, "serve", "--port", "" + port)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        builder.environment().merge("SLUICE_JAVA_OPTS", javaOptions, (given, own) -> given + " " + own);
        long start = System.nanoTime();
        process = builder.start();
        while (!ready()) {
            if (!process.isAlive() || Cost.secondsSince(start) > 120) {
                close();
                throw new IllegalStateException(
                        "The service did not start: " + Files.readString(folder.resolve("log")));
            }
            Thread.sleep(10);
        }
        startSeconds = Cost.secondsSince(start);
    }

    int port() {
        return port;
    }

    double startSeconds() {
        return startSeconds;
    }

    /** Uploads a folder of the remote {@code data}, and measures from submitting to finished. */
    Cost upload(Data data, String to) throws IOException, InterruptedException {
        return measure(() -> finish(submit(data, to)));
    }

    String submit(Data data, String to) throws IOException, InterruptedException {
        return post("/api/v1/jobs", "{\"from\": \"data:%s\", \"to\": \"%s\"}".formatted(data.name(), to))
                .id();
    }

    Job post(String path, String json) throws IOException, InterruptedException {
        return job(request(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    Job get(String job, String wait) throws IOException, InterruptedException {
        return job(request("/api/v1/jobs/" + job + "?wait=" + wait));
    }

    void finish(String job) throws IOException, InterruptedException {
        Job last = get(job, "30s");
        for (int waits = 0; !last.state().finished() && waits < 40; waits++) {
            last = get(job, "30s");
        }
        if (last.state() != JobState.SUCCEEDED) {
            throw new IllegalStateException("The job did not succeed: " + last);
        }
    }

    interface Work {
        void run() throws IOException, InterruptedException;
    }

    /** The memory is the most that the process has had since it started. */
    Cost measure(Work work) throws IOException, InterruptedException {
        Duration cpu = cpu();
        long start = System.nanoTime();
        work.run();
        double seconds = Cost.secondsSince(start);
        Matcher peak = Pattern.compile("VmHWM:\\s*(\\d+)")
                .matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
        return new Cost(
                seconds,
                cpu().minus(cpu).toMillis() / 1e3,
                peak.find() ? Long.parseLong(peak.group(1)) * 1024 / 1e6 : Double.NaN);
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().orTimeout(1, TimeUnit.MINUTES).join();
    }

    private Duration cpu() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    private boolean ready() throws IOException, InterruptedException {
        try {
            return CLIENT.send(request("/q/health/ready").build(), HttpResponse.BodyHandlers.discarding())
                            .statusCode()
                    == 200;
        } catch (ConnectException _) {
            return false;
        }
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(Duration.ofMinutes(1));
    }

    private static Job job(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> answer = CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (answer.statusCode() >= 300) {
            throw new IllegalStateException(answer.body());
        }
        return JobJson.read(answer.body(), Job.class);
    }
}
