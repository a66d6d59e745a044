package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.job.FileState;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobFile;
import dev.sluice.engine.job.JobState;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SampleFiles;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;

class SkipTest extends EngineFixture {
    @Test
    void aSecondRunThatSkipsTheUnchangedMakesNoRequest() throws Exception {
        SampleFiles.make(source, 100);
        start("");
        sluice.jobs().forget(run("sent-unchanged").id(), false);
        start("");

        Job second = run("sent-unchanged");

        assertThat(second.state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(second.files().skipped()).isEqualTo(100);
        assertThat(receiver.requests()).hasSize(100);
    }

    @Test
    void aTouchedFileIsUnchangedInContentOnly() throws Exception {
        SampleFiles.write(source, "touched", "same");
        SampleFiles.write(source, "edited", "one");
        start("");
        run("none");
        FileTime before = Files.getLastModifiedTime(source.resolve("edited"));
        SampleFiles.write(source, "edited", "two");
        Files.setLastModifiedTime(source.resolve("edited"), before);
        Files.setLastModifiedTime(source.resolve("touched"), FileTime.fromMillis(1000));

        assertThat(sent(run("sent-same-content"))).containsExactly("edited");
        assertThat(sent(run("sent-unchanged"))).containsExactly("touched");
    }

    @Test
    void aWriteThatMayHaveLandedVoidsWhatWasRemembered() throws Exception {
        SampleFiles.write(source, "a", "ours");
        start("max-attempts: 1");
        run("none");
        receiver.script(_ -> Answer.resetAfterBody());
        assertThat(sluice.finish(sluice.sendAlone("partner", "a", "theirs").id())
                        .state())
                .isEqualTo(JobState.FAILED);
        receiver.script(_ -> Answer.usual());

        assertThat(sent(run("sent-unchanged"))).containsExactly("a");
        assertThat(receiver.stored("a").text()).isEqualTo("ours");
    }

    @Test
    void existingAsksTheRemote() throws Exception {
        SampleFiles.write(source, "there", "new");
        SampleFiles.write(source, "missing", "new");
        start("");
        sluice.finish(sluice.sendAlone("partner", "there", "old").id());

        assertThat(sent(run("existing"))).containsExactly("missing");
        assertThat(receiver.stored("there").text()).isEqualTo("old");
    }

    private Job run(String skip) throws InterruptedException {
        return sluice.finish(sluice.create("{'from': 'src:', 'to': 'partner:', 'skip': '" + skip + "'}"));
    }

    private List<String> sent(Job job) {
        return sluice.jobs().files(job.id(), FileState.DONE, 100, null).items().stream()
                .map(JobFile::key)
                .toList();
    }
}
