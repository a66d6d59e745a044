package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.app.Engine;
import dev.sluice.app.Settings;
import dev.sluice.app.SettingsFile;
import dev.sluice.upload.Bodies;
import dev.sluice.upload.Jobs;
import dev.sluice.upload.Uploader;
import dev.sluice.upload.job.Job;
import dev.sluice.upload.job.JobFile;
import dev.sluice.upload.job.JobJson;
import dev.sluice.upload.job.JobRequest;
import dev.sluice.upload.job.Listing;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.awaitility.Awaitility;

/** An engine in the test's own process, started from a settings file as the service starts it. */
public final class RunningEngine implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final Engine engine;

    private RunningEngine(Settings settings) {
        engine = Engine.open(settings, vertx);
    }

    /** Opens an engine in a folder without starting it. The text is what goes below {@code sluice:}. */
    public static RunningEngine open(Path folder, String settings) throws IOException {
        Path file = Files.writeString(
                Files.createDirectories(folder).resolve("sluice.yaml"), "sluice:\n" + settings.indent(2));
        return new RunningEngine(SettingsFile.load(Optional.of(file), Map.of(), Map.of()));
    }

    public static RunningEngine start(Path folder, String settings) throws IOException {
        RunningEngine running = open(folder, settings);
        running.uploader().start();
        return running;
    }

    public Engine engine() {
        return engine;
    }

    public Uploader uploader() {
        return engine.uploader();
    }

    public Jobs jobs() {
        return uploader().jobs();
    }

    /** Makes a job from its JSON, in which single quotes stand for double ones, and returns its id. */
    public String create(String json) {
        return jobs().create(JobJson.read(json.replace('\'', '"'), JobRequest.class), null)
                .id();
    }

    /** Waits for a job to finish. */
    public Job finish(String id) throws InterruptedException {
        Job job = jobs().await(id, PATIENCE);
        assertThat(job.state().finished()).as("finished: %s", job).isTrue();
        return job;
    }

    /** Waits until a job meets a condition. */
    public Job until(String id, Predicate<Job> condition) {
        return Awaitility.await()
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> jobs().get(id), condition);
    }

    public Job addBody(String job, String key, String text) throws IOException {
        return send(uploader().intake().bodiesFor(job), key, text);
    }

    public Job sendAlone(String remote, String key, String text) throws IOException {
        return send(uploader().intake().bodyFor(remote, null), key, text);
    }

    public static Job send(Bodies bodies, String key, String text) throws IOException {
        try (bodies) {
            bodies.open(key, null, 0).write(text.getBytes(UTF_8));
            return bodies.commit();
        }
    }

    /** All of a job's files, by key. */
    public Map<String, JobFile> files(String job) {
        var all = new LinkedHashMap<String, JobFile>();
        String cursor = null;
        do {
            Listing<JobFile> page = jobs().files(job, null, 500, cursor);
            page.items().forEach(file -> all.put(file.key(), file));
            cursor = page.next();
        } while (cursor != null);
        return all;
    }

    @Override
    public void close() {
        engine.close(Duration.ofMillis(200));
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }
}
