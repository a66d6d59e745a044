package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SampleFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands keep their state apart, and must still know what the others did to their destination. */
class RepeatedUploadsTest {
    private final Receiver receiver = Receiver.start();

    @TempDir
    Path folder;

    @BeforeEach
    void makeVersions() throws IOException {
        for (String version : List.of("v1", "v2")) {
            SampleFiles.write(folder, version + "/app", version);
            SampleFiles.write(folder, version + "/licence", "the same");
        }
    }

    @AfterEach
    void stop() {
        receiver.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sent-same-content", "sent-unchanged"})
    void goingBackToAnEarlierFolderSendsWhatWasReplacedAndOnlyOnce(String skip) {
        for (String version : List.of("v1", "v2", "v1", "v1")) {
            upload(version, "/in", "--skip", skip).exited(0);
            assertThat(receiver.stored("in/app").text()).isEqualTo(version);
        }
        assertThat(receiver.stored("in/app").count()).isEqualTo(3);
        assertThat(receiver.stored("in/licence").count()).isEqualTo(2);
    }

    @Test
    void aWriteThroughAFolderAboveCountsToo() throws IOException {
        SampleFiles.write(folder, "all/in/app", "v2");
        upload("v1", "/in").exited(0);
        upload("all", "").exited(0);

        upload("v1", "/in", "--skip", "sent-unchanged").exited(0);

        assertThat(receiver.stored("in/app").text()).isEqualTo("v1");
    }

    @Test
    void aWriteThatFailedMayHaveLanded() {
        upload("v1", "/in").exited(0);
        receiver.script(_ -> Answer.status(422));
        upload("v2", "/in").exited(1);
        receiver.script(_ -> Answer.usual());

        upload("v1", "/in", "--skip", "sent-unchanged").exited(0);

        assertThat(receiver.stored("in/app").count()).isEqualTo(2);
    }

    @Test
    void aRunThatIsTakenUpAgainSendsWhatWasReplacedMeanwhile() {
        receiver.script(request -> request.path().endsWith("licence") ? Answer.status(422) : Answer.usual());
        upload("v1", "/in").exited(1);
        receiver.script(_ -> Answer.usual());
        upload("v2", "/in").exited(0);

        upload("v1", "/in").exited(0);

        assertThat(receiver.stored("in/app").text()).isEqualTo("v1");
    }

    @Test
    void anotherHeaderIsAnotherPlaceUnlessTheTenantIsNamed() {
        for (String box : List.of("a", "b", "a", "b")) {
            upload("v1", "/in", "--skip", "sent-unchanged", "--header", "X-Box: " + box)
                    .exited(0);
        }
        assertThat(receiver.stored("in/app").count()).isEqualTo(2);

        for (String key : List.of("old", "new")) {
            upload("v1", "/own", "--skip", "sent-unchanged", "--tenant", "acme", "--header", "X-Key: " + key)
                    .exited(0);
        }
        assertThat(receiver.stored("own/app").count()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sent-same-content", "sent-unchanged", "existing"})
    void aDryRunListsWhatTheSkipModeLeavesToSend(String skip) throws IOException {
        upload("v1", "/in").exited(0);
        SampleFiles.write(folder, "v1/new", "new");

        assertThat(upload("v1", "/in", "--skip", skip, "--dry-run")
                        .exited(0)
                        .out()
                        .lines())
                .containsExactly("new");

        assertThat(receiver.arrivals()).hasSize(2);
        upload("v1", "/in", "--skip", skip).exited(0);
        assertThat(receiver.arrivals()).hasSize(3);
    }

    @Test
    void aDryRunKnowsWhatAnotherCommandReplaced() {
        upload("v1", "/in").exited(0);
        upload("v2", "/in").exited(0);

        assertThat(upload("v1", "/in", "--skip", "sent-unchanged", "--dry-run")
                        .exited(0)
                        .out()
                        .lines())
                .containsExactly("app");
    }

    private Invocation upload(String source, String path, Object... flags) {
        return Invocation.of(
                folder,
                Stream.concat(Stream.of("upload", folder.resolve(source), receiver.url() + path), Stream.of(flags))
                        .toArray());
    }
}
