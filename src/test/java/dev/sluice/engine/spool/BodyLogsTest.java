package dev.sluice.engine.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.engine.caller.Caller;
import dev.sluice.engine.queue.model.Ids;
import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.remote.capability.Source;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Small bodies share logs, and so their syncs, and still each is kept and leaves by itself. */
class BodyLogsTest {
    private static final BodyLogs.Limits NEVER_SPLIT = new BodyLogs.Limits(Duration.ofHours(1), Long.MAX_VALUE);

    @TempDir
    Path folder;

    private Spool spool;

    @BeforeEach
    void open() throws IOException {
        spool = new Spool(folder, 1 << 20, 1 << 30, NEVER_SPLIT);
    }

    @AfterEach
    void close() {
        spool.close();
    }

    @Test
    void aThousandBodiesShareOneSyncAndOneFile() throws IOException {
        BodyBatch batch = write(10_000);

        assertThat(spool.syncs()).isEqualTo(10);
        assertThat(files()).hasSize(10);
        batch.discard();
        assertThat(folder).isEmptyDirectory();
        assertThat(spool.size()).isZero();
    }

    @Test
    void aBodyOfAnySizeIsReadBackWholeAfterARestart() throws Exception {
        BodyBatch batch = spool.batch(new Caller("team_1-a", List.of(), 1 << 20));
        for (int size :
                new int[] {0, 1, Scratch.IN_MEMORY, Scratch.IN_MEMORY + 1, BodyLogs.MAX_BODY, BodyLogs.MAX_BODY + 1}) {
            var content = new byte[size];
            new Random(size).nextBytes(content);
            OutputStream out = batch.open("" + size, null, 0);
            for (int done = 0; done < size; done += 5000) {
                out.write(content, done, Math.min(5000, size - done));
            }
        }
        batch.sync();

        restartWith(bodiesOf(batch), NEVER_SPLIT);
        assertHolds(bodiesOf(batch));
        assertThat(files()).hasSize(2);
    }

    @Test
    void aBodyLeavesOnceAndItsLogGoesWithTheLast() throws Exception {
        List<NewFile.Body> bodies = bodiesOf(write(3));

        spool.delete(bodies.getFirst().name());
        spool.delete(bodies.getFirst().name());
        assertThat(spool.open(bodies.getFirst().name())).isEmpty();
        assertHolds(bodies.subList(1, 3));

        bodies.forEach(body -> spool.delete(body.name()));
        assertThat(folder).isEmptyDirectory();
        assertThat(spool.size()).isZero();
    }

    @Test
    void aTornEndOrADamagedRecordCostsNoOtherBody() throws Exception {
        var bodies = new ArrayList<>(bodiesOf(write(100)));
        try (var log = new RandomAccessFile(folder.resolve(files().getFirst()).toFile(), "rw")) {
            log.seek(LoggedBody.parse(bodies.remove(10).name()).orElseThrow().record() + 44);
            log.write('7');
            log.setLength(log.length() - 1);
            bodies.removeLast();
        }

        restartWith(bodies, NEVER_SPLIT);
        assertHolds(bodies);
    }

    @Test
    void aLogThatNoRowNeedsOrThatAPowerLossEmptiedIsSwept() throws IOException {
        write(5);
        Files.write(folder.resolve(Ids.next() + ".log"), new byte[5000]);

        restartWith(List.of(), NEVER_SPLIT);
        assertThat(folder).isEmptyDirectory();
        assertThat(spool.size()).isZero();
    }

    @Test
    void aBodyThatStaysDoesNotKeepTheOthersOnTheDisk() throws Exception {
        List<NewFile.Body> stays = bodiesOf(write(100)).subList(40, 42);

        restartWith(stays, new BodyLogs.Limits(Duration.ofMillis(1), Long.MAX_VALUE));
        await().untilAsserted(() -> assertThat(files()).hasSameElementsAs(namesOf(stays)));
        assertHolds(stays);

        restartWith(stays, NEVER_SPLIT);
        assertHolds(stays);
        stays.forEach(body -> spool.delete(body.name()));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void tooMuchWasteSplitsALogAtOnceAndAReadThatIsUnderWayGoesOn() throws Exception {
        restartWith(List.of(), new BodyLogs.Limits(Duration.ofHours(1), 50));
        List<NewFile.Body> bodies = bodiesOf(write(10));
        Source last = spool.open(bodies.getLast().name()).orElseThrow();

        bodies.subList(0, 9).forEach(body -> spool.delete(body.name()));
        assertThat(files()).containsExactly(bodies.getLast().name());
        assertThat(last.sha256()).isEqualTo(bodies.getLast().sha256());
        assertHolds(List.of(bodies.getLast()));
    }

    @Test
    void aSplitThatWasCutIsUndone() throws Exception {
        List<NewFile.Body> bodies = bodiesOf(write(3));
        Files.writeString(spool.path(bodies.getFirst().name()), "bo");

        restartWith(bodies, NEVER_SPLIT);
        assertThat(files()).hasSize(1);
        assertHolds(bodies);
    }

    @Test
    void requestsThatWriteReadAndDeleteAtOnceAmidSplitsAndInterruptsLoseNothing() throws Exception {
        restartWith(List.of(), new BodyLogs.Limits(Duration.ofMillis(2), 500));
        var kept = new ConcurrentLinkedQueue<NewFile.Body>();
        Callable<Boolean> request = () -> {
            Thread.currentThread().interrupt();
            List<NewFile.Body> bodies = bodiesOf(write(4));
            boolean stillInterrupted = Thread.interrupted();
            for (NewFile.Body body : bodies.subList(1, 4)) {
                assertThat(spool.open(body.name()).orElseThrow().sha256()).isEqualTo(body.sha256());
                spool.delete(body.name());
            }
            kept.add(bodies.getFirst());
            return stillInterrupted;
        };
        try (var requests = Executors.newFixedThreadPool(16)) {
            assertThat(requests.invokeAll(Collections.nCopies(300, request)))
                    .extracting(Future::resultNow)
                    .containsOnly(true);
        }

        assertHolds(kept);
        restartWith(kept, NEVER_SPLIT);
        assertHolds(kept);
    }

    @Test
    void theJournalOfAnEarlierBuildRestoresWhatAPowerLossTook() throws Exception {
        try (var journal = new DataOutputStream(Files.newOutputStream(folder.resolve("1.journal")))) {
            for (String name : List.of("a", "b@team", "c")) {
                journal.writeUTF(name);
                journal.writeInt(4);
                journal.writeBytes("text");
            }
            journal.writeUTF("");
        }
        Files.write(folder.resolve("a"), new byte[4]);

        spool.sweep(names -> names.stream().filter(name -> !name.equals("c")).collect(Collectors.toSet()));
        assertThat(files())
                .containsExactlyInAnyOrder("a", "b@team")
                .allSatisfy(name -> assertThat(folder.resolve(name)).hasContent("text"));
        assertThat(spool.size()).isEqualTo(8);
    }

    private BodyBatch write(int count) throws IOException {
        BodyBatch batch = spool.batch(Caller.OPERATOR);
        for (int i = 0; i < count; i++) {
            batch.open("" + i, null, 0).write(("body " + i).getBytes(UTF_8));
        }
        batch.sync();
        return batch;
    }

    private void restartWith(Collection<NewFile.Body> needed, BodyLogs.Limits limits) throws IOException {
        spool.close();
        spool = new Spool(folder, 1 << 20, 1 << 30, limits);
        spool.sweep(_ -> Set.copyOf(namesOf(needed)));
    }

    private void assertHolds(Collection<NewFile.Body> bodies) throws Exception {
        for (NewFile.Body body : bodies) {
            assertThat(spool.open(body.name()).orElseThrow().sha256()).isEqualTo(body.sha256());
        }
        assertThat(spool.size())
                .isEqualTo(bodies.stream().mapToLong(NewFile::size).sum());
    }

    private List<String> files() {
        return List.of(folder.toFile().list());
    }

    private static List<String> namesOf(Collection<NewFile.Body> bodies) {
        return bodies.stream().map(NewFile.Body::name).toList();
    }

    private static List<NewFile.Body> bodiesOf(BodyBatch batch) {
        return batch.files().stream().map(NewFile.Body.class::cast).toList();
    }
}
