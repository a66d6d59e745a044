package dev.sluice.upload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.Receiver;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import dev.sluice.upload.job.FileState;
import dev.sluice.upload.job.Job;
import dev.sluice.upload.job.JobFile;
import dev.sluice.upload.job.JobJson;
import dev.sluice.upload.job.JobState;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Seeded kills, faults, pauses, limit changes and cancels over many jobs, and then the promises, seen by the receiver. */
@Tag("servers")
@Timeout(240)
class ChaosIT {
    private static final int LIMIT = 8;
    private static final int JOBS = 12;
    private static final int FILES = 120;
    private static final int STEPS = 120;
    private static final Duration LATENCY = Duration.ofMillis(10);

    private final long seed = Long.getLong("chaos.seed", 1);
    private final Random random = new Random(seed);
    private final Receiver receiver = Receiver.start();
    private final Receiver hooks = Receiver.start();
    private final List<Subject> subjects = new ArrayList<>();
    private final Map<String, List<Long>> startsByFolder = new ConcurrentHashMap<>();
    private SluiceProcess sluice;
    private int latestVersion;

    @TempDir
    Path folder;

    /** A job, and what the test knows that it owes. */
    private static final class Subject {
        final Map<String, String> accepted = new TreeMap<>();
        String id;
        String name;
        boolean takesBodies;
        int highestLimit;
        boolean cancelled;
    }

    @AfterEach
    void stop() {
        sluice.close();
        receiver.close();
        hooks.close();
    }

    @Test
    void thePromisesHold() throws Exception {
        misbehave();
        SampleFiles.make(folder.resolve("src/ballast"), 5000);
        serve();
        // It is never paused, so each step can wait for progress rather than for time.
        String ballast = sluice.create("{'from': 'src:ballast', 'to': 'partner:ballast'}");
        for (int i = 0; i < JOBS; i++) {
            subjects.add(submit(i));
        }

        for (int step = 1; step <= STEPS; step++) {
            act(subjects.get(random.nextInt(JOBS)), step);
            if (step % 30 == 0) {
                sluice.kill();
                serve();
            }
            receiver.awaitRequests(receiver.requests().size() + random.nextInt(16));
        }
        sluice.call("POST", "/jobs/" + ballast + "/cancel").job();
        for (Subject subject : subjects) {
            steer(subject, "resume");
            steer(subject, "done-adding");
        }

        subjects.forEach(this::check);
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> SampleFiles.in(folder.resolve("sluice-data/spool")).isEmpty());
        assertThat(receiver.arrivals())
                .filteredOn(body -> body.path().equals("versioned"))
                .map(body -> Integer.valueOf(body.text()))
                .isSorted()
                .endsWith(latestVersion);
        assertThat(receiver.peakOpen()).isEqualTo(LIMIT);
    }

    private void misbehave() {
        var faults = new Random(seed);
        receiver.script(request -> {
            startsByFolder
                    .computeIfAbsent(request.path().split("/", -1)[0], _ -> new CopyOnWriteArrayList<>())
                    .add(System.nanoTime());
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
        sluice = SluiceProcess.serve(folder, """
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
            case 9, 10 ->
                sluice.call("PATCH", "/remotes/partner", "{'maxParallel': %d}".formatted(LIMIT - random.nextInt(6)));
            default ->
                sluice.call(
                                "PATCH",
                                "/jobs/" + subject.id,
                                "{'maxParallel': %d, 'weight': %d}"
                                        .formatted(1 + random.nextInt(subject.highestLimit), 1 + random.nextInt(5)))
                        .job();
        }
        if (subject.takesBodies && !subject.cancelled) {
            byte[] body = ("body " + step).repeat(random.nextInt(1000)).getBytes(UTF_8);
            sluice.put(subject.id, "b" + step, body).job();
            subject.accepted.put("b" + step, SampleFiles.sha256(body));
        }
        sluice.call("PUT", "/remotes/partner/files/versioned", "" + ++latestVersion)
                .job();
    }

    private Job steer(Subject subject, String verb) {
        return sluice.call("POST", "/jobs/" + subject.id + "/" + verb).job();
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
