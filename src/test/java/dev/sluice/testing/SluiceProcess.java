package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobJson;
import dev.sluice.nativeimage.AgentJar;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * The packaged program, started through {@code ./sluice} as a user starts it; for {@code *IT} tests. It runs in a given
 * folder, which also takes its state and its output. Closing it kills it.
 */
public final class SluiceProcess implements AutoCloseable {
    /** The launcher, or in a native build the binary. */
    public static final Path LAUNCHER =
            Path.of(System.getProperty("native.image.path", "sluice")).toAbsolutePath();

    /** Where the build has made an AOT cache, if it has. */
    private static final String CACHE = System.getProperty("sluice.test.cache");

    /** Whether to note what the program loads by name, for the check of the native binary's metadata. */
    private static final boolean RECORDS_LOOKUPS = Boolean.getBoolean("sluice.test.lookups");

    private static final Duration TIMEOUT = Duration.ofSeconds(90);
    private static final Pattern LISTENING = Pattern.compile("listening on (https?://[^\\s\"]+)(\\R|\")");

    private final Process process;
    private final Thread reaper;
    private final Path out;
    private final Path err;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private String url;

    /** An answer from the service. */
    public record Answer(int status, String body) {
        /** The job in a successful answer. */
        public Job job() {
            assertThat(status).as(body).isBetween(200, 299);
            return JobJson.read(body, Job.class);
        }
    }

    private SluiceProcess(Path folder, Map<String, String> env, List<String> command) throws IOException {
        Path logs = Files.createDirectories(folder.resolve("logs"));
        out = Files.createTempFile(logs, "out", ".log");
        err = Files.createTempFile(logs, "err", ".log");
        var builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("(AWS|SLUICE)_.*"));
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        builder.environment().put("XDG_STATE_HOME", folder.resolve("state").toString());
        // No process may outlive a test to make a cache.
        builder.environment().put("SLUICE_AOT", "off");
        if (CACHE != null && command.getFirst().equals(LAUNCHER.toString())) {
            builder.environment().putAll(Map.of("XDG_CACHE_HOME", CACHE, "SLUICE_AOT", "wait"));
        }
        // Short runs start sooner without the second compiler.
        builder.environment().put("SLUICE_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        builder.environment().putAll(env);
        if (RECORDS_LOOKUPS && command.getFirst().equals(LAUNCHER.toString())) {
            builder.environment().merge("SLUICE_JAVA_OPTS", " " + AgentJar.option(), String::concat);
        }
        process = builder.start();
        process.getOutputStream().close();
        reaper = new Thread(process::destroyForcibly);
        Runtime.getRuntime().addShutdownHook(reaper);
    }

    /** Starts a command, such as {@code upload}, with these further variables. */
    public static SluiceProcess start(Path folder, Map<String, String> env, String... arguments) throws IOException {
        return program(
                folder,
                env,
                Stream.concat(Stream.of(LAUNCHER.toString()), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    /** Starts another program in the same way: another copy of the launcher, or a shell that calls it. */
    public static SluiceProcess program(Path folder, Map<String, String> env, String... command) throws IOException {
        return new SluiceProcess(folder, env, List.of(command));
    }

    /**
     * Starts the service on a free loopback port and waits until it listens. The text is what goes below {@code sluice:}
     * in the folder's settings file. Serving again in the same folder goes on with the same data.
     */
    public static SluiceProcess serve(Path folder, String settings) throws IOException {
        return serve(folder, settings, Map.of());
    }

    public static SluiceProcess serve(Path folder, String settings, Map<String, String> env) throws IOException {
        SampleFiles.write(folder, "sluice.yaml", "sluice:\n" + settings.indent(2));
        return start(folder, env, "serve", "--port", "0").awaitListening();
    }

    /** Waits until the service says where it listens. */
    public SluiceProcess awaitListening() {
        try {
            until(TIMEOUT, () -> LISTENING.matcher(out()).find() || !process.isAlive());
            Matcher line = LISTENING.matcher(out());
            assertThat(line.find()).as("listening: %s", log()).isTrue();
            url = line.group(1);
            return this;
        } catch (RuntimeException | AssertionError e) {
            close();
            throw e;
        }
    }

    /** The service's root, without a closing slash. */
    public String url() {
        return url;
    }

    public long pid() {
        return process.pid();
    }

    /** Calls a route below {@code /api/v1}, such as {@code /jobs}, with no body. */
    public Answer call(String method, String route) {
        return send(request(route).method(method, HttpRequest.BodyPublishers.noBody()));
    }

    /** Calls a route with JSON, in which single quotes stand for double ones. */
    public Answer call(String method, String route, String json) {
        return send(request(route)
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(json.replace('\'', '"'))));
    }

    /** Makes a job from its JSON, and returns its id. */
    public String create(String json) {
        return call("POST", "/jobs", json).job().id();
    }

    /** Adds a body to a job. */
    public Answer put(String job, String key, byte[] body) {
        return send(request("/jobs/" + job + "/files/" + SdkHttpUtils.urlEncodeIgnoreSlashes(key))
                .PUT(HttpRequest.BodyPublishers.ofByteArray(body)));
    }

    public Job job(String id) {
        return call("GET", "/jobs/" + id).job();
    }

    /** Waits for a job to finish. */
    public Job finish(String id) {
        return await().atMost(TIMEOUT)
                .pollDelay(Duration.ZERO)
                .until(
                        () -> call("GET", "/jobs/" + id + "?wait=10s").job(),
                        job -> job.state().finished());
    }

    /** Sends a signal by its name, such as {@code STOP}, {@code CONT}, {@code INT} or {@code TERM}. */
    public void signal(String name) {
        ServerProcess.run(List.of("sh", "-c", "kill -s " + name + " " + pid()), Map.of());
    }

    /** Sends SIGKILL, and waits until the process is gone. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Sends SIGTERM, and gives the exit code. */
    public int stop() {
        process.destroy();
        return awaitExit();
    }

    /** Waits for the end, and gives the exit code. */
    public int awaitExit() {
        return awaitExit(TIMEOUT);
    }

    public int awaitExit(Duration maxWait) {
        until(maxWait, () -> !process.isAlive());
        return process.exitValue();
    }

    /** Standard output so far. */
    public String out() {
        return read(out);
    }

    /** Standard error so far. */
    public String err() {
        return read(err);
    }

    /** Both outputs so far. */
    public String log() {
        return out() + err();
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        kill();
        http.shutdownNow();
        Runtime.getRuntime().removeShutdownHook(reaper);
    }

    private HttpRequest.Builder request(String route) {
        return HttpRequest.newBuilder(URI.create(url + "/api/v1" + route)).timeout(TIMEOUT);
    }

    private Answer send(HttpRequest.Builder request) {
        HttpResponse<String> response = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Answer(response.statusCode(), response.body());
    }

    private void until(Duration maxWait, Callable<Boolean> condition) {
        try {
            await().atMost(maxWait).pollInterval(Duration.ofMillis(25)).until(condition);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("Waited in vain for a process that wrote:\n" + log(), e);
        }
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
