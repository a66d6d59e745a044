package dev.sluice.bench.upload;

import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobJson;
import dev.sluice.testing.PostgresServer;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpResponseExpectation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;

/** The cases that have no peer. */
final class Trials {
    private static final String SMALL_HEAP = "-Xmx128m";
    private static final String TRANSACTION = "SELECT txid_current()";
    private static final int CLIENTS = 64;
    private static final int FOR_ONE_PATH = 5_000;

    private final Rig rig;

    Trials(Rig rig) {
        this.rig = rig;
    }

    /** Each size runs once, from the disk, on a service of its own that has sent 20,000 files. */
    void scale() throws IOException, InterruptedException {
        Data million = rig.data(1_000_000, Rig.SMALL);
        inSmallHeap("100,000 files by S3", rig.data(100_000, Rig.SMALL), "s3:");
        inSmallHeap("1,000,000 files by S3", million, "s3:");
        inSmallHeap("The same, all in one folder", million.flat(), "s3:");
        inSmallHeap("One file of 5 GiB by plain PUT", rig.data(1, 5L << 30), "http:");
    }

    private void inSmallHeap(String work, Data data, String to) throws IOException, InterruptedException {
        Data warm = rig.data(20_000, Rig.SMALL);
        data.evict();
        try (var service = new Service(rig.scratch, rig.remotes(rig.target.url(), 64), SMALL_HEAP)) {
            rig.checked(warm, Target.Conduct.PROMPT, () -> service.upload(warm, to + "warm"));
            var reads = new ArrayList<Double>();
            long start = System.nanoTime();
            Cost cost = rig.checked(
                    data,
                    Target.Conduct.PROMPT,
                    () -> service.measure(() -> watch(service, service.submit(data, to), reads)));
            Collections.sort(reads);
            rig.report.note(
                    work + ", in a 128 MB heap",
                    "%.1f s, %.0f MB; first request after %.2f s; reading the job takes %.1f ms, 99%% within %.0f ms"
                            .formatted(
                                    cost.seconds(),
                                    cost.peakMegabytes(),
                                    (rig.target.seen().firstNanos() - start) / 1e9,
                                    reads.get(reads.size() / 2),
                                    reads.get(reads.size() * 99 / 100)));
        }
    }

    void bodies() throws IOException, InterruptedException {
        Data data = new Data(rig.scratch, 20_000, Rig.SMALL);
        Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
        try (var service = new Service(rig.scratch, rig.remotes(rig.target.url(), CLIENTS), "")) {
            HttpClient client = vertx.createHttpClient(new HttpClientOptions()
                    .setMaxPoolSize(CLIENTS)
                    .setDefaultHost("127.0.0.1")
                    .setDefaultPort(service.port()));
            var paused = new ArrayList<Double>();
            var inJob = new ArrayList<Double>();
            var alone = new ArrayList<Double>();
            var disk = new ArrayList<Double>();
            for (int round = 0; round <= Rig.ROUNDS; round++) {
                String held = openJob(service);
                service.post(held + "/pause", "");
                paused.add(putAll(client, held + "/files/", data));
                service.post(held + "/resume", "");
                awaitDelivery(data);
                inJob.add(putAll(client, openJob(service) + "/files/", data));
                awaitDelivery(data);
                alone.add(putAll(client, "/api/v1/remotes/http/files/", data));
                awaitDelivery(data);
                disk.add(syncedFilesPerSecond());
            }
            rig.report.note(
                    "Bodies of 4 KiB from 64 clients, each synced before its 202, into a paused job",
                    "%,.0f a second".formatted(medianAfterWarmUp(paused)));
            rig.report.note(
                    "The same, delivered and deleted meanwhile", "%,.0f a second".formatted(medianAfterWarmUp(inJob)));
            rig.report.note(
                    "The same again, each as a job of its own", "%,.0f a second".formatted(medianAfterWarmUp(alone)));
            rig.report.note(
                    "The disk alone: 64 threads that make and sync such files",
                    "%,.0f a second".formatted(medianAfterWarmUp(disk)));
            rig.report.note(
                    "%,d bodies that wait for one path, delivered one after another".formatted(FOR_ONE_PATH),
                    "%,.0f a second".formatted(drainOnePath(service, client)));
        } finally {
            var _ = vertx.close();
        }
    }

    void start() throws IOException, InterruptedException {
        var starts = new ArrayList<Double>();
        var helps = new ArrayList<Cost>();
        for (int round = 0; round <= Rig.ROUNDS; round++) {
            try (var service = new Service(rig.scratch, rig.remotes(rig.target.url(), 16), "")) {
                starts.add(service.startSeconds());
            }
            helps.add(rig.programs.run(rig.target.url(), Programs.SLUICE, "--help"));
        }
        rig.report.note(
                "From `./sluice serve` to ready, on a new data folder", "%.2f s".formatted(medianAfterWarmUp(starts)));
        rig.report.note(
                "`./sluice --help`", "%.2f s".formatted(Cost.median(helps).seconds()));
    }

    void cluster() throws IOException, InterruptedException, SQLException {
        var database = PostgresServer.shared().newDatabase();
        database.execute("CREATE EXTENSION pg_stat_statements");
        String settings = database.settings() + rig.remotes(rig.target.url(), 10);
        Data data = rig.data(5_000, Rig.SMALL);
        try (var first = new Service(rig.scratch, settings, "");
                var _ = new Service(rig.scratch, settings, "");
                var _ = new Service(rig.scratch, settings, "")) {
            rig.checked(data, Target.Conduct.PROMPT, () -> first.upload(data, "http:"));
            database.execute("SELECT pg_stat_statements_reset()");
            long before = database.number(TRANSACTION);
            Cost cost = rig.checked(data, Target.Conduct.slow(20), () -> first.upload(data, "http:"));
            Target.Seen seen = rig.target.seen();
            rig.report.note(
                    "Three nodes, limit 10, 5,000 files at 20 ms",
                    "%.1f s; %.1f slots busy on average, %d at most"
                            .formatted(cost.seconds(), seen.meanOpen(), seen.peak()));
            rig.report.note(
                    "The database's work for each 1,000 of those files",
                    "%,d statements, in %,d transactions that write; %,d ms"
                            .formatted(
                                    perThousand(database, data, "sum(calls)"),
                                    (database.number(TRANSACTION) - before) * 1000 / data.count(),
                                    perThousand(database, data, "sum(total_exec_time)")));
        }
    }

    private static long perThousand(PostgresServer.Database database, Data data, String sum) throws SQLException {
        return database.number("SELECT round(%s * 1000 / %d) FROM pg_stat_statements".formatted(sum, data.count()));
    }

    private static void watch(Service service, String job, List<Double> readMillis)
            throws IOException, InterruptedException {
        while (!service.get(job, "200ms").state().finished()) {
            long start = System.nanoTime();
            service.get(job, "0s");
            readMillis.add(Cost.secondsSince(start) * 1000);
        }
    }

    private static String openJob(Service service) throws IOException, InterruptedException {
        return "/api/v1/jobs/"
                + service.post("/api/v1/jobs", "{\"to\": \"http:\"}").id();
    }

    /** Gives the rate at which bodies are delivered that have gathered while their remote was paused. */
    private double drainOnePath(Service service, HttpClient client) throws IOException, InterruptedException {
        String path = "/api/v1/remotes/http/files/" + Data.key(0);
        steerRemote(client, "pause");
        putAll(client, _ -> path, FOR_ONE_PATH - 1);
        String last =
                JobJson.read(await(put(client, path)).toString(), Job.class).id();
        long start = System.nanoTime();
        steerRemote(client, "resume");
        service.finish(last);
        return FOR_ONE_PATH / Cost.secondsSince(start);
    }

    private static void steerRemote(HttpClient client, String action) {
        await(client.request(HttpMethod.POST, "/api/v1/remotes/http/" + action)
                .compose(request -> request.send().expecting(HttpResponseExpectation.SC_OK)));
    }

    private double putAll(HttpClient client, String folder, Data data) {
        return putAll(client, number -> folder + Data.key(number), data.count());
    }

    /** Gives the rate at which the bodies were accepted. */
    private double putAll(HttpClient client, IntFunction<String> paths, int count) {
        rig.target.reset(Target.Conduct.PROMPT, Rig.SMALL);
        var next = new ConcurrentLinkedQueue<>(
                IntStream.range(0, count).mapToObj(paths).toList());
        long start = System.nanoTime();
        await(Future.all(IntStream.range(0, CLIENTS)
                .mapToObj(_ -> Future.<Void>future(done -> putNext(client, next, done)))
                .toList()));
        return count / Cost.secondsSince(start);
    }

    private void awaitDelivery(Data data) {
        Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .until(() -> rig.target.seen().files() == data.count());
    }

    private static void putNext(HttpClient client, Queue<String> paths, Promise<Void> done) {
        String path = paths.poll();
        if (path == null) {
            done.complete();
        } else {
            put(client, path).onComplete(_ -> putNext(client, paths, done), done::fail);
        }
    }

    private static Future<Buffer> put(HttpClient client, String path) {
        return client.request(HttpMethod.PUT, path)
                .compose(request -> request.send(Buffer.buffer(new byte[Rig.SMALL]))
                        .expecting(HttpResponseExpectation.SC_ACCEPTED)
                        .compose(HttpClientResponse::body));
    }

    private static <T> T await(Future<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }

    private double syncedFilesPerSecond() throws IOException {
        Path folder = Files.createTempDirectory(rig.scratch, "disk");
        int count = 5_000;
        long start = System.nanoTime();
        try (var threads = Executors.newFixedThreadPool(CLIENTS)) {
            IntStream.range(0, count)
                    .mapToObj(i -> CompletableFuture.runAsync(() -> writeSynced(folder.resolve("" + i)), threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        return count / Cost.secondsSince(start);
    }

    private static void writeSynced(Path file) {
        try {
            Files.write(file, new byte[Rig.SMALL], StandardOpenOption.CREATE_NEW, StandardOpenOption.DSYNC);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static double medianAfterWarmUp(List<Double> figures) {
        return Cost.median(figures.subList(1, figures.size()), it -> it);
    }
}
