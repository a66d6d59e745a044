package dev.sluice.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.engine.job.FileState;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobFile;
import dev.sluice.engine.job.JobJson;
import dev.sluice.engine.job.JobState;
import dev.sluice.testing.PostgresServer;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded kills, database restarts, gateway errors, faults, pauses, limit changes and cancels over many jobs, and then
 * the promises, seen by the receiver. Every fourth round is on PostgreSQL, where each kill costs a lease. {@code -Dchaos.kills=N} is the long
 * mode, which takes a fresh seed unless {@code -Dchaos.seed} gives one.
 */
@Tag("servers")
@Timeout(300)
class ChaosIT {
    private static final int LIMIT = 8;
    private static final int JOBS = 12;
    private static final int FILES = 120;
    private static final int STEPS = 120;
    private static final int MAX_KILLS_IN_A_ROUND = 10;
    private static final int REQUESTS_IN_AN_OUTAGE = 14;
    private static final Duration LATENCY = Duration.ofMillis(10);
    private static final List<Receiver.Answer> GATEWAY_ERRORS = List.of(
            Receiver.Answer.status(502),
            Receiver.Answer.status(504),
            Receiver.Answer.status(404),
            Receiver.Answer.status(403),
            Receiver.Answer.resetBeforeBody());

    private final Receiver receiver = Receiver.start();
    private final Receiver hooks = Receiver.start();
    private final List<Subject> subjects = new ArrayList<>();
    private final Map<String, List<Long>> startsByFolder = new ConcurrentHashMap<>();
    private final Queue<Receiver.Answer> outage = new ConcurrentLinkedQueue<>();
    private CompletableFuture<Void> restart = CompletableFuture.completedFuture(null);
    private Random random;
    private PostgresServer postgres;
    private String database = "";
    private SluiceProcess sluice;
    private int latestVersion;

    @TempDir
    Path folder;

    record Round(long seed, int kills, boolean onPostgres) {}

    /** A job, and what the test knows that it owes. */
    private static final class Subject {
        final Map<String, String> accepted = new TreeMap<>();
        String id;
        String name;
        boolean takesBodies;
        int highestLimit;
        boolean cancelled;
    }

    static Stream<Round> rounds() {
        Integer asked = Integer.getInteger("chaos.kills");
        int kills = asked == null ? 3 : asked;
        long seed = Long.getLong("chaos.seed", asked == null ? 1 : new Random().nextInt(Integer.MAX_VALUE));
        System.out.printf("To repeat this run: -Dchaos.kills=%d -Dchaos.seed=%d%n", kills, seed);
        int rounds = Math.max(2, Math.ceilDiv(kills, MAX_KILLS_IN_A_ROUND));
        return IntStream.range(0, rounds)
                .mapToObj(i -> new Round(seed + i, (kills + rounds - 1 - i) / rounds, i % 4 == 1));
    }

    @AfterEach
    void stop() {
        sluice.close();
        receiver.close();
        hooks.close();
        restart.join();
        if (postgres != null) {
            postgres.crash();
        }
    }

    @ParameterizedTest
    @MethodSource("rounds")
    void thePromisesHold(Round round) throws Exception {
        System.out.println(round);
        random = new Random(round.seed());
        if (round.onPostgres()) {
            postgres = PostgresServer.own();
            database = postgres.newDatabase().settings();
        }
        misbehave(round.seed());
        SampleFiles.make(folder.resolve("src/ballast"), 10_000);
        serve();
        // It is never paused, so each step can wait for progress rather than for time.
        String ballast = sluice.create("{'from': 'src:ballast', 'to': 'partner:ballast'}");
        for (int i = 0; i < JOBS; i++) {
            subjects.add(submit(i));
        }

        Set<Integer> kills = someSteps(round.kills());
        Set<Integer> outages = someSteps(2);
        Set<Integer> restarts = someSteps(round.onPostgres() ? 2 : 0);
        for (int step = 1; step <= STEPS; step++) {
            if (outages.contains(step)) {
                outage.addAll(Collections.nCopies(
                        REQUESTS_IN_AN_OUTAGE, GATEWAY_ERRORS.get(random.nextInt(GATEWAY_ERRORS.size()))));
            }
            if (restarts.contains(step)) {
                restart = restart.thenRunAsync(postgres::crash).thenRun(postgres::start);
            }
            act(subjects.get(random.nextInt(JOBS)), step);
            if (kills.contains(step)) {
                sluice.kill();
                restart.join();
                serve();
            }
            receiver.awaitRequests(receiver.requests().size() + random.nextInt(16));
        }
        restart.join();
        insist(() -> sluice.call("POST", "/jobs/" + ballast + "/cancel")).job();
        for (Subject subject : subjects) {
            steer(subject, "resume");
            steer(subject, "done-adding");
        }

        subjects.forEach(this::check);
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(SampleFiles.in(folder.resolve("sluice-data/spool")))
                        .as("the spool of a service that wrote:%n%s", sluice.log())
                        .isEmpty());
        assertThat(receiver.arrivals())
                .filteredOn(body -> body.path().equals("versioned"))
                .map(body -> Integer.valueOf(body.text()))
                .isSorted()
                .endsWith(latestVersion);
        assertThat(receiver.peakOpen()).isEqualTo(LIMIT);
    }

    private Set<Integer> someSteps(int count) {
        return random.ints(1, STEPS + 1).distinct().limit(count).boxed().collect(Collectors.toSet());
    }

    /** Repeats a call while the database is away, as a caller would. */
    private static SluiceProcess.Answer insist(Callable<SluiceProcess.Answer> call) {
        return await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .until(call, answer -> answer.status() != 503);
    }

    private void misbehave(long seed) {
        var faults = new Random(seed);
        receiver.script(request -> {
            startsByFolder
                    .computeIfAbsent(request.path().split("/", -1)[0], _ -> new CopyOnWriteArrayList<>())
                    .add(System.nanoTime());
            if (!outage.isEmpty()) {
                return outage.remove().after(LATENCY);
            }
            return (switch (faults.nextInt(30)) {
                        case 0 -> Receiver.Answer.status(500);
                        case 1 -> Receiver.Answer.status(503);
                        case 2 -> Receiver.Answer.resetAfterBody();
                        default -> Receiver.Answer.usual();
                    })
                    .after(LATENCY);
        });
        var hookFaults = new Random(seed);
        hooks.script(_ -> Receiver.Answer.status(hookFaults.nextInt(4) == 0 ? 500 : 204));
    }

    private void serve() throws IOException {
        sluice = SluiceProcess.serve(folder, database + """
                remotes:
                  src: {type: file, path: src}
                  hooks: {type: http, url: "%s"}
                  partner: {type: http, url: "%s", max-parallel: %d}
                """.formatted(hooks.url(), receiver.url(), LIMIT));
    }

    private Subject submit(int number) throws IOException {
        var subject = new Subject();
        subject.name = "job" + number;
        subject.takesBodies = number % 3 == 0;
        subject.highestLimit = 1 + number % 4;
        if (!subject.takesBodies) {
            subject.accepted.putAll(SampleFiles.make(folder.resolve("src").resolve(subject.name), FILES));
        }
        subject.id = sluice.create("{%s'to': 'partner:%s', 'maxParallel': %d, 'notify': {'to': 'hooks:%2$s'}}"
                .formatted(
                        subject.takesBodies ? "'from': null, " : "'from': 'src:" + subject.name + "', ",
                        subject.name,
                        subject.highestLimit));
        return subject;
    }

    private void act(Subject subject, int step) {
        switch (random.nextInt(20)) {
            case 0 -> {
                // A job that has just succeeded stays so.
                subject.cancelled = steer(subject, "cancel").state() == JobState.CANCELLED;
            }
            case 1, 2, 3 -> steer(subject, "pause");
            case 4, 5, 6, 7, 8 -> steer(subject, "resume");
            case 9, 10 -> change("/remotes/partner", "{'maxParallel': %d}".formatted(LIMIT - random.nextInt(6)));
            default ->
                change(
                        "/jobs/" + subject.id,
                        "{'maxParallel': %d, 'weight': %d}"
                                .formatted(1 + random.nextInt(subject.highestLimit), 1 + random.nextInt(5)));
        }
        if (subject.takesBodies && !subject.cancelled) {
            byte[] body = ("body " + step).repeat(random.nextInt(1000)).getBytes(UTF_8);
            insist(() -> sluice.put(subject.id, "b" + step, body)).job();
            subject.accepted.put("b" + step, SampleFiles.sha256(body));
        }
        latestVersion++;
        insist(() -> sluice.call("PUT", "/remotes/partner/files/versioned", "" + latestVersion))
                .job();
    }

    private void change(String route, String json) {
        assertThat(insist(() -> sluice.call("PATCH", route, json)).status()).isEqualTo(200);
    }

    private Job steer(Subject subject, String verb) {
        return insist(() -> sluice.call("POST", "/jobs/" + subject.id + "/" + verb))
                .job();
    }

    private void check(Subject subject) {
        Job job = sluice.finish(subject.id);
        Map<String, String> arrived = SampleFiles.received(receiver, subject.name + "/");
        assertThat(job.state()).as(subject.name).isEqualTo(subject.cancelled ? JobState.CANCELLED : JobState.SUCCEEDED);
        if (subject.cancelled) {
            assertThat(subject.accepted.entrySet()).containsAll(arrived.entrySet());
        } else {
            assertThat(arrived).isEqualTo(subject.accepted);
        }

        List<JobFile> files = JobJson.read(
                        sluice.call("GET", "/jobs/" + subject.id + "/files?limit=1000")
                                .body(),
                        FilePage.class)
                .items();
        assertThat(files).hasSize((int) job.files().total()).allSatisfy(file -> {
            if (file.state() == FileState.DONE) {
                assertThat(arrived).containsEntry(file.key(), file.sha256());
            } else {
                assertThat(file.state()).isEqualTo(FileState.CANCELLED);
                assertThat(file.reason()).isNotBlank();
            }
        });

        // Each request stays open for the latency, so one more than the limit within that time were open together.
        List<Long> starts = startsByFolder.getOrDefault(subject.name, List.of());
        for (int i = subject.highestLimit; i < starts.size(); i++) {
            assertThat(Duration.ofNanos(starts.get(i) - starts.get(i - subject.highestLimit)))
                    .isGreaterThan(LATENCY.minusMillis(1));
        }

        hooks.await("the webhook of " + subject.name, () -> hooks.stored(subject.name) != null);
        assertThat(hooks.requests().stream()
                        .filter(hook -> hook.path().equals(subject.name))
                        .map(hook -> hook.header("webhook-id"))
                        .distinct())
                .hasSize(1);
    }

    private record FilePage(List<JobFile> items) {}
}
