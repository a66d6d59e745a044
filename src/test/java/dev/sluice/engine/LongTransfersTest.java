package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.engine.background.EngineClock;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobRequest;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.job.Rules;
import dev.sluice.engine.job.Skip;
import dev.sluice.engine.queue.Store;
import dev.sluice.engine.source.Finder;
import dev.sluice.engine.source.Sources;
import dev.sluice.engine.spool.Spool;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Receipt;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.file.FileRemote;
import dev.sluice.remote.file.FileSettings;
import dev.sluice.remote.limit.Permit;
import dev.sluice.remote.limit.Throttle;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.RemoteSettings;
import dev.sluice.store.SqlStore;
import dev.sluice.store.sqlite.MergingIndex;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.TestLimits;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Transfers that last for ever or break down, which no real remote can be made to do cheaply. */
class LongTransfersTest {
    private static final int PART = 16 << 20;

    private final Queue<String> requests = new ConcurrentLinkedQueue<>();
    private final Semaphore partsThatMayEnd = new Semaphore(0);
    private Store store;
    private Engine engine;
    private Throttle throttle;

    @TempDir
    Path folder;

    private interface Put {
        Result<String> run(Upload upload, Lane lane) throws InterruptedException, FailureException;
    }

    @AfterEach
    void stop() throws InterruptedException {
        engine.stop(Duration.ZERO);
        store.close();
    }

    @Test
    void smallFilesGoWithinARoundOfPartsWhileEightJobsOfBigFilesFillTheRemote() throws Exception {
        Files.createDirectories(folder.resolve("src/big"));
        for (int i = 0; i < 40; i++) {
            try (var sparse =
                    new RandomAccessFile(folder.resolve("src/big/" + i).toFile(), "rw")) {
                sparse.setLength(4L * PART);
            }
        }
        SampleFiles.make(folder.resolve("src/small"), 10);
        start(this::sendInEndlessPartsIfBig);
        for (int i = 0; i < 8; i++) {
            create("src:big", "far:big" + i);
        }
        await().until(() -> engine.jobs().list(null, 8, null).items().stream().allMatch(Job::doneAdding)
                && throttle.gate().waiting() >= 48);
        String small = create("src:small", "far:small");

        while (!engine.jobs().await(small, Duration.ofMillis(100)).state().finished()) {
            assertThat(requests).filteredOn(path -> path.startsWith("big")).hasSizeLessThan(16 + 2 * 16);
            partsThatMayEnd.release();
        }

        assertThat(requests).filteredOn(path -> path.startsWith("small")).hasSize(10);
    }

    @Test
    void anErrorInATransferSpendsAttemptsAndEndsTheFile() throws Exception {
        SampleFiles.make(folder.resolve("src"), 1);
        start((upload, _) -> {
            requests.add(upload.path());
            throw new NoClassDefFoundError("a library is missing");
        });

        Job job = engine.jobs().await(create("src:", "far:"), Duration.ofSeconds(20));

        assertThat(job.reason()).contains("An internal error");
        assertThat(requests).hasSize(3);
    }

    private Result<String> sendInEndlessPartsIfBig(Upload upload, Lane lane)
            throws InterruptedException, FailureException {
        boolean big = upload.path().startsWith("big");
        do {
            try (Permit permit = throttle.admit(lane)) {
                requests.add(upload.path());
                if (big) {
                    permit.clear(PART);
                    partsThatMayEnd.acquire();
                }
            }
        } while (big);
        return new Result.Ok<>("sha");
    }

    private String create(String from, String to) {
        return engine.jobs()
                .create(
                        new JobRequest(
                                Location.parse(to),
                                Location.parse(from),
                                null,
                                1,
                                List.of(),
                                List.of(),
                                Skip.NONE,
                                null,
                                Rules.DEFAULT),
                        null)
                .id();
    }

    private void start(Put put) throws IOException {
        var source = new FileSettings("src", folder.resolve("src"), false, RemoteLimits.DEFAULT);
        var far = new FileSettings("far", folder.resolve("far"), true, TestLimits.of(16, 3, 0, 0));
        var scripted = new ScriptedRemote(far, put);
        throttle = scripted.throttle();
        store = SqlStore.sqlite(folder.resolve("sluice.db"), InstantSource.system());
        var sources = new Sources(Map.of("src", new FileRemote(source), "far", scripted), Set.of());
        engine = new Engine(
                store,
                new Spool(folder.resolve("spool"), 1, 1),
                sources,
                new Engine.Options(Finder.ALL, MergingIndex::new, Duration.ofDays(1), 1),
                EngineClock.SYSTEM);
        engine.start();
    }

    private static final class ScriptedRemote extends Remote implements Capability.Write {
        private final Put script;

        ScriptedRemote(RemoteSettings settings, Put script) {
            super(settings);
            this.script = script;
        }

        @Override
        public Result<Receipt> put(Upload upload, Lane lane) throws InterruptedException {
            try {
                return script.run(upload, lane).map(sha256 -> new Receipt(sha256, ""));
            } catch (FailureException e) {
                return e.result();
            }
        }

        @Override
        public Result<String> check(Lane lane) {
            throw new UnsupportedOperationException();
        }
    }
}
