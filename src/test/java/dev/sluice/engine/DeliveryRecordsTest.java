package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.engine.job.Job;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.RunningEngine;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Sluice remembers of earlier deliveries must never leave the wrong content at a place. */
class DeliveryRecordsTest extends EngineFixture {
    @ParameterizedTest
    @ValueSource(strings = {"a body", "a scanned file"})
    void aFailedBodyIsNotRetriedOverANewerFileWhoseJobIsForgotten(String newer) throws Exception {
        SampleFiles.write(source, "a", "new");
        start("max-attempts: 1");
        receiver.script(_ -> Answer.status(422));
        String old = sluice.finish(sluice.sendAlone("partner", "a", "old").id()).id();
        receiver.script(_ -> Answer.usual());
        String job = newer.equals("a body")
                ? sluice.sendAlone("partner", "a", "new").id()
                : sluice.create("{'from': 'src:', 'to': 'partner:'}");
        sluice.jobs().forget(sluice.finish(job).id(), false);
        awaitPurged("old".length());

        sluice.jobs().retry(old);

        assertThat(sluice.finish(old).files().skipped()).isEqualTo(1);
        assertThat(receiver.stored("a").text()).isEqualTo("new");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: http, url: "%s", headers: {X-Tenant: a}       | type: http, url: "%s", headers: {X-Tenant: b}
            type: http, url: "%s"                               | type: http, url: "%s", headers: {X-Tenant: b}
            type: webdav, url: "%s", username: a, password: x   | type: webdav, url: "%s", username: b, password: x
            type: http, url: "%s?box=a"                         | type: http, url: "%s?box=b"
            type: s3, endpoint: "%s", bucket: in, access-key: a, secret-key: x | type: s3, endpoint: "%s", bucket: in, access-key: b, secret-key: x
            """)
    void remotesAtOneAddressEachGetTheirFilesOnce(String one, String other) throws Exception {
        SampleFiles.make(source, 40);
        startWith(one, other);

        assertThat(run("one", "sent-unchanged").files().done()).isEqualTo(40);
        assertThat(run("other", "sent-unchanged").files().done()).isEqualTo(40);
        assertThat(run("one", "sent-unchanged").files().skipped()).isEqualTo(40);
        assertThat(run("other", "sent-same-content").files().skipped()).isEqualTo(40);

        assertThat(receiver.stored().values()).hasSize(40).allMatch(file -> file.count() == 2);
    }

    @Test
    void twoLoginsThatMayShareAPlaceDoNotHideEachOthersWrites() throws Exception {
        SampleFiles.write(source, "a", "ours");
        startWith("type: http, url: '%s', headers: {X-Key: a}", "type: http, url: '%s', headers: {X-Key: b}");
        run("one", "none");
        sluice.finish(sluice.sendAlone("other", "a", "theirs").id());

        run("one", "sent-same-content");

        assertThat(receiver.stored("a").text()).isEqualTo("ours");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            username: ada, password: old            | username: ada, password: new
            tenant: acme, headers: {X-Key: old}     | tenant: acme, headers: {X-Key: new}
            """)
    void aNewSecretForTheSameAccountSendsNothingAgain(String before, String after) throws Exception {
        SampleFiles.make(source, 3);
        start(before);
        run("partner", "none");
        start(after);

        assertThat(run("partner", "sent-unchanged").files().skipped()).isEqualTo(3);
        assertThat(receiver.requests()).hasSize(3);
    }

    @Test
    void anEditedFileWithATimePast2262IsSentAgainAndKeepsItsTime() throws Exception {
        start("");
        for (String time : List.of("2381-01-01T00:00:00Z", "2381-01-02T00:00:00Z")) {
            SampleFiles.write(source, "a", time);
            ServerProcess.run(List.of("touch", "-d", time, source.resolve("a").toString()), Map.of());
            assumeThat(Files.getLastModifiedTime(source.resolve("a")).toInstant())
                    .as("a file system that keeps such times")
                    .hasToString(time);

            run("out", "sent-unchanged");

            assertThat(folder.resolve("out/a")).hasContent(time);
            assertThat(Files.getLastModifiedTime(folder.resolve("out/a")).toInstant())
                    .hasToString(time);
        }
        assertThat(run("out", "sent-unchanged").files().skipped()).isEqualTo(1);
    }

    /** A forgotten job's rows go in the background, before the body of a job that is cancelled after it. */
    private void awaitPurged(long bytesThatStay) throws Exception {
        String later = sluice.create("{'to': 'partner:'}");
        sluice.jobs().pause(later);
        sluice.addBody(later, "later", "later");
        sluice.jobs().cancel(later);
        await().until(() -> sluice.engine().spoolSize() == bytesThatStay);
    }

    private void startWith(String one, String other) throws IOException {
        sluice = RunningEngine.start(
                folder, database() + """
                remotes:
                  src: {type: file, path: src}
                  one: {%s}
                  other: {%s}
                """.formatted(one.formatted(receiver.url()), other.formatted(receiver.url())));
    }

    private Job run(String remote, String skip) throws InterruptedException {
        return sluice.finish(sluice.create("{'from': 'src:', 'to': '%s:', 'skip': '%s'}".formatted(remote, skip)));
    }
}
