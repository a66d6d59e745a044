package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobState;
import dev.sluice.engine.job.Location;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.RunningEngine;
import dev.sluice.testing.SampleFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class BodiesTest extends EngineFixture {
    @Test
    void aBodyIsDeliveredAfterARestartAndThenLeavesTheSpool() throws Exception {
        open("", "");
        String job = sluice.create("{'to': 'partner:in'}");
        sluice.addBody(job, "a/b.txt", "hello");
        sluice.jobs().doneAdding(job);
        Path kept =
                folder.resolve("sluice-data/spool").resolve(spooled().iterator().next());
        Files.writeString(kept.resolveSibling("orphan"), "never accepted");

        start("");

        assertThat(sluice.finish(job).bytes().done()).isEqualTo(5);
        assertThat(receiver.stored("in/a/b.txt").text()).isEqualTo("hello");
        awaitEmptySpool();
    }

    @Test
    void aRepeatChangesNothingAndAClashIsRefused() throws Exception {
        open("", "");
        String job = sluice.create("{'to': 'partner:'}");
        sluice.addBody(job, "a", "one");
        sluice.jobs().doneAdding(job);

        assertThat(sluice.addBody(job, "a", "one").files().total()).isEqualTo(1);
        assertRejected(Code.KEY_CONFLICT, () -> sluice.addBody(job, "a", "two"));
        assertRejected(Code.JOB_CLOSED, () -> sluice.addBody(job, "b", "two"));
        assertThat(sluice.engine().spoolSize()).isEqualTo(3);
    }

    @Test
    void anIdempotencyKeyGivesTheSameJobForTheSameBodyOnly() throws Exception {
        open("", "");
        Intake intake = sluice.engine().intake();
        Job first = RunningEngine.send(intake.bodyFor("partner", "k"), "a", "one");

        assertThat(RunningEngine.send(intake.bodyFor("partner", "k"), "a", "one")
                        .id())
                .isEqualTo(first.id());
        assertRejected(Code.IDEMPOTENCY_CONFLICT, () -> RunningEngine.send(intake.bodyFor("partner", "k"), "a", "two"));
        assertThat(sluice.engine().spoolSize()).isEqualTo(3);
    }

    @Test
    void bodiesForOnePathGoOneAtATimeInTheOrderAccepted() throws Exception {
        receiver.script(request -> request.number() % 3 == 1 ? Answer.status(500) : Answer.usual());
        open("", "");
        var sent = new ArrayList<String>();
        for (int i = 0; i < 12; i++) {
            sent.add("version " + i);
            if (i % 2 == 0) {
                sluice.sendAlone("partner", "a/b", sent.getLast());
            } else {
                sluice.addBody(sluice.create("{'to': 'partner:a'}"), "b", sent.getLast());
            }
        }

        sluice.engine().start();

        receiver.await("12 bodies", () -> receiver.arrivals().size() == 12);
        assertThat(receiver.arrivals()).extracting(Receiver.Stored::text).isEqualTo(sent);
        assertThat(receiver.peakOpen()).isEqualTo(1);
    }

    @Test
    void aRetryNeverPutsAnOldBodyOverANewerOne() throws Exception {
        receiver.script(request -> request.number() == 1 ? Answer.status(500) : Answer.usual());
        start("max-attempts: 1");
        String old = sluice.finish(sluice.sendAlone("partner", "a", "old").id()).id();
        sluice.finish(sluice.sendAlone("partner", "a", "new").id());

        assertThat(sluice.jobs().retry(old).files().skipped()).isEqualTo(1);
        assertThat(sluice.finish(old).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(receiver.arrivals()).extracting(Receiver.Stored::text).containsExactly("new");
        awaitEmptySpool();
    }

    @Test
    void finishedJobsAreForgottenButNeverOneThatHoldsAFailedBody() throws Exception {
        receiver.script(request -> request.path().equals("bad") ? Answer.status(500) : Answer.usual());
        open("keep-finished: 1s", "max-attempts: 1").engine().start();
        String failed = sluice.finish(
                        sluice.sendAlone("partner", "bad", "keep me").id())
                .id();
        sluice.sendAlone("partner", "good", "text");

        Awaitility.await()
                .untilAsserted(
                        () -> assertThat(sluice.jobs().list(null, 10, null).items())
                                .extracting(Job::id)
                                .containsExactly(failed));
        assertRejected(Code.UNDELIVERED_BODIES, () -> sluice.jobs().forget(failed, false));
        assertThat(sluice.engine().spoolSize()).isEqualTo("keep me".length());

        sluice.jobs().forget(failed, true);
        assertRejected(Code.JOB_NOT_FOUND, () -> sluice.jobs().get(failed));
        awaitEmptySpool();
    }

    @Test
    void oneOfTheJobsThatShareALaneCanBeCancelledAlone() throws Exception {
        receiver.hold();
        start("max-parallel: 2");
        String first = sluice.sendAlone("partner", "a", "1").id();
        String second = sluice.sendAlone("partner", "b", "2").id();
        receiver.awaitOpen(2);

        assertThat(sluice.jobs().cancel(first).state()).isEqualTo(JobState.CANCELLED);
        receiver.awaitOpen(1);
        receiver.release();

        assertThat(sluice.finish(second).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(receiver.stored()).containsOnlyKeys("b");
        awaitEmptySpool();
    }

    @Test
    void limitsRefuseAndLeaveNothingAndRoomComesBack() throws Exception {
        open("limits: {max-body-size: 100, max-spool-size: 150, max-files-per-request: 2}", "");
        String job = sluice.create("{'to': 'partner:'}");
        sluice.addBody(job, "a", "x".repeat(100));

        assertRejected(Code.BODY_TOO_LARGE, () -> sluice.addBody(job, "b", "x".repeat(101)));
        assertRejected(Code.SPOOL_FULL, () -> sluice.addBody(job, "b", "x".repeat(51)));
        try (Bodies form = sluice.engine().intake().bodiesFor(job)) {
            assertRejected(Code.BODY_TOO_LARGE, () -> form.open("announced", null, 101));
            form.open("c", null, 0).write('c');
            form.open("d", null, 0).write('d');
            assertRejected(Code.TOO_MANY_FILES, () -> form.open("e", null, 0));
        }
        assertThat(sluice.engine().spoolSize()).isEqualTo(100);
        assertThat(sluice.files(job)).containsOnlyKeys("a");

        sluice.engine().start();
        awaitEmptySpool();
        assertThat(sluice.addBody(job, "b", "x".repeat(100)).files().total()).isEqualTo(2);
    }

    @Test
    void aLongListIsAddedWholeOrNotAtAllThoughItIsStoredInSlices() throws Exception {
        SampleFiles.write(source, "a", "a");
        SampleFiles.write(source, "b", "b");
        open("", "");
        String job = sluice.create("{'to': 'partner:'}");
        var list = new ArrayList<ListedFile>();
        for (int i = 0; i < 1_300; i++) {
            list.add(new ListedFile(Location.parse("src:a"), "key " + i % 1_200));
        }
        Intake intake = sluice.engine().intake();

        list.add(new ListedFile(Location.parse("src:b"), "key 0"));
        assertRejected(Code.KEY_CONFLICT, () -> intake.addListed(job, list));
        assertThat(sluice.files(job)).isEmpty();

        list.removeLast();
        assertThat(intake.addListed(job, list).files().total()).isEqualTo(1_200);
        assertThat(sluice.files(job)).hasSize(1_200);
    }

    @Test
    void aListIsAddedWholeOrNotAtAll() throws Exception {
        SampleFiles.write(source, "raw/a.jpg", "a");
        start("");
        String job = sluice.create("{'to': 'partner:'}");
        var a = new ListedFile(Location.parse("src:raw/a.jpg"), null);
        var missing = new ListedFile(Location.parse("src:b.jpg"), "b");
        Intake intake = sluice.engine().intake();

        assertRejected(Code.SOURCE_NOT_FOUND, () -> intake.addListed(job, List.of(a, missing)));
        assertThat(sluice.jobs().get(job).files().total()).isZero();
        assertThat(intake.addListed(job, List.of(a, a, new ListedFile(a.from(), "copy")))
                        .files()
                        .total())
                .isEqualTo(2);

        sluice.jobs().doneAdding(job);
        sluice.finish(job);
        assertThat(receiver.stored()).containsOnlyKeys("a.jpg", "copy");
    }
}
