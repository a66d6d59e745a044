package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.engine.job.FileState;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobState;
import dev.sluice.engine.job.Location;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.RunningEngine;
import dev.sluice.testing.SampleFiles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Failures that may be a file's or the remote's, and are told apart by what happens to other files. */
class GatewayOutagesTest extends EngineFixture {
    private static final String JOB = "{'from': 'src:', 'to': 'partner:'}";

    @ParameterizedTest
    @ValueSource(strings = {"502", "504", "404", "403", "500", "302", "closed", "stall"})
    void whenAllFilesFailAlikeTheRemoteIsHeldAndNoAttemptIsSpent(String fault) throws Exception {
        Map<String, String> files = SampleFiles.make(source, 400);
        Answer answer = switch (fault) {
            case "closed" -> Answer.resetBeforeBody();
            case "stall" -> Answer.neverAnswer();
            default -> Answer.status(Integer.parseInt(fault));
        };
        receiver.script(request -> request.number() > 100 ? answer : Answer.usual());
        start("max-attempts: 1" + (fault.equals("stall") ? ", stall-timeout: 700ms" : ""));
        String job = sluice.create(JOB);

        Job waiting = sluice.until(job, now -> now.reason() != null);
        assertThat(waiting.reason()).startsWith("Waiting for the remote 'partner'");
        assertThat(sluice.engine().remotes().get("partner").state()).isEqualTo("held");
        receiver.awaitRequests(receiver.requests().size() + 1);
        receiver.script(_ -> Answer.usual());

        assertThat(sluice.finish(job).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(SampleFiles.received(receiver, "")).isEqualTo(files);
        assertThat(sluice.files(job).values()).allMatch(file -> file.attempts() == 1);
        assertThat(sluice.engine().remotes().get("partner").state()).isEqualTo("ready");
    }

    /** After a pause or an outage of the database, all the retries that have come due go first. */
    @Test
    void retriesThatAreAllRefusedInANewWayShowAnOutage() throws Exception {
        Map<String, String> files = SampleFiles.make(source, 100);
        Set<String> tried = ConcurrentHashMap.newKeySet();
        receiver.script(request -> Answer.status(tried.add(request.path()) ? 423 : 404));
        start("rejection-timeout: 1h");
        String job = sluice.create(JOB);

        sluice.until(job, now -> now.reason() != null || now.state().finished());
        receiver.script(_ -> Answer.usual());

        assertThat(sluice.finish(job).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(SampleFiles.received(receiver, "")).isEqualTo(files);
    }

    @Test
    void bodiesThatAreJobsOfTheirOwnWaitToo() throws Exception {
        receiver.script(_ -> Answer.status(502));
        open("", "max-attempts: 1");
        var jobs = new ArrayList<String>();
        for (int i = 0; i < 20; i++) {
            jobs.add(sluice.sendAlone("partner", "b" + i, "text").id());
        }
        sluice.engine().start();
        await().until(() -> sluice.engine().remotes().get("partner").state().equals("held"));
        receiver.script(_ -> Answer.usual());

        for (String job : jobs) {
            assertThat(sluice.finish(job).state()).isEqualTo(JobState.SUCCEEDED);
        }
    }

    @ParameterizedTest
    @CsvSource({"403, 1", "500, 3", "502, 3"})
    void aFolderThatIsRefusedForGoodFailsWithoutWaitingWhileOtherFilesGo(int status, int attempts) throws Exception {
        receiver.script(request -> request.path().startsWith("denied/") ? Answer.status(status) : Answer.usual());
        SampleFiles.make(source.resolve("denied"), 200);
        Map<String, String> others = SampleFiles.make(source.resolve("open"), 200);
        open("", "max-attempts: 3, rejection-timeout: 1h");
        String job = sluice.create("{'to': 'partner:'}");
        sluice.engine().intake().addListed(job, listed(SampleFiles.in(source).keySet()));
        sluice.jobs().doneAdding(job);
        sluice.engine().start();

        assertThat(sluice.finish(job).files().failed()).isEqualTo(200);
        assertThat(SampleFiles.received(receiver, "open/")).isEqualTo(others);
        assertThat(sluice.files(job).values())
                .filteredOn(file -> file.state() == FileState.FAILED)
                .allMatch(file -> file.attempts() == attempts && file.reason().contains("HTTP " + status));
    }

    @ParameterizedTest
    @CsvSource({"403, rejection-timeout", "502, outage-timeout"})
    void filesThatAreAllRefusedFailWhenTheTimeIsUp(int status, String timeout) throws Exception {
        SampleFiles.make(source, 100);
        receiver.script(_ -> Answer.status(status));
        start("max-attempts: 2, %s: 500ms".formatted(timeout));

        assertThat(sluice.finish(sluice.create(JOB)).files().failed()).isEqualTo(100);
        assertThat(sluice.engine().remotes().get("partner").state()).isEqualTo("ready");
    }

    @Test
    void aJobThatIsRefusedDoesNotKeepAnotherWaiting() throws Exception {
        SampleFiles.make(source, 100);
        receiver.script(request -> request.path().startsWith("denied/") ? Answer.status(403) : Answer.usual());
        start("rejection-timeout: 1h");
        String refused = sluice.create("{'from': 'src:', 'to': 'partner:denied'}");
        sluice.until(refused, now -> now.reason() != null);

        assertThat(sluice.finish(sluice.create(JOB)).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(sluice.finish(refused).files().failed()).isEqualTo(100);
    }

    @Test
    void aHeldJobCanBeCancelled() throws Exception {
        SampleFiles.make(source, 100);
        receiver.script(_ -> Answer.status(502));
        start("");
        String job = sluice.create(JOB);
        sluice.until(job, now -> now.reason() != null);

        assertThat(sluice.jobs().cancel(job).files().cancelled()).isEqualTo(100);
    }

    @Test
    void aFileThatAlwaysGets503FailsOnceOthersGetThroughAndHoldsNothing() throws Exception {
        receiver.script(request -> request.path().equals("bad") ? Answer.status(503) : Answer.usual());
        start("max-attempts: 2");
        String bad = sluice.sendAlone("partner", "bad", "text").id();
        receiver.awaitRequests(5);

        assertThat(sluice.finish(sluice.sendAlone("partner", "good", "text").id())
                        .state())
                .isEqualTo(JobState.SUCCEEDED);

        assertThat(sluice.finish(bad).reason()).contains("HTTP 503");
        assertThat(sluice.engine().remotes().get("partner").state()).isEqualTo("ready");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "webdav"})
    void aWrongPasswordGoesOutOnce(String type) throws Exception {
        SampleFiles.make(source, 100);
        receiver.script(_ -> Answer.status(401).after(Duration.ofMillis(100)));
        sluice = RunningEngine.start(folder, database() + """
                remotes:
                  src: {type: file, path: src}
                  partner: {type: %s, url: "%s", username: ada, password: wrong}
                """.formatted(type, receiver.url()));

        sluice.until(sluice.create(JOB), now -> now.reason() != null);

        assertThat(receiver.requests()).hasSize(1);
    }

    private static List<ListedFile> listed(Set<String> keys) {
        return keys.stream()
                .map(key -> new ListedFile(new Location("src", key), key))
                .toList();
    }
}
