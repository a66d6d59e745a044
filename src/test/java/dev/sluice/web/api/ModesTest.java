package dev.sluice.web.api;

import static dev.sluice.web.Caller.JOBS;
import static dev.sluice.web.Caller.REMOTES;
import static dev.sluice.web.Caller.api;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobJson;
import dev.sluice.engine.job.JobRequest;
import dev.sluice.engine.job.JobState;
import dev.sluice.engine.job.Mode;
import dev.sluice.engine.job.Rules;
import dev.sluice.engine.job.Skip;
import dev.sluice.engine.view.RemoteView;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.TestService;
import dev.sluice.web.Caller;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Syncing, moving, verifying and listing through the API. */
@QuarkusTest
class ModesTest {
    @Inject
    TestService service;

    @Test
    void aSyncCountsWhatIsUnchangedAndListsWhatItDeletes() throws IOException {
        write("source/sync/same");
        run("{'from': 'source:sync', 'to': 'scratch:sync'}");
        write("source/sync/new", "scratch/sync/extra");

        Job job = run("{'from': 'source:sync', 'to': 'scratch:sync', 'mode': 'sync', 'maxDelete': 1}");

        assertThat(job.skip()).isEqualTo(Skip.UNCHANGED);
        assertThat(job.rules()).isEqualTo(new Rules(Mode.SYNC, 1L, null, false, false));
        assertThat(job.files()).isEqualTo(new Job.FileCounts(2, 0, 0, 1, 0, 0, 0, 1, 1));
        assertThat(api().get(JOBS + "/" + job.id() + "/files?state=deleted")
                        .json()
                        .findValuesAsText("key"))
                .containsExactly("extra");
        assertThat(SampleFiles.in(service.folder().resolve("scratch/sync"))).containsOnlyKeys("same", "new");
    }

    @Test
    void aMoveLeavesWhatIsTooYoung() throws IOException {
        write("scratch/move/old", "scratch/move/young");
        Files.setLastModifiedTime(service.folder().resolve("scratch/move/old"), FileTime.fromMillis(1_000_000));

        Job job = run("{'from': 'scratch:move', 'to': 'local:move', 'mode': 'move', 'minAge': '1h'}");

        assertThat(api().get(JOBS + "/" + job.id()).json().get("minAge").asText())
                .isEqualTo("3600s");
        assertThat(SampleFiles.in(service.folder().resolve("scratch/move"))).containsOnlyKeys("young");
        assertThat(SampleFiles.in(service.folder().resolve("local/move"))).containsOnlyKeys("old");
    }

    @Test
    void aVerifyFailsTheFilesThatDifferUnlessItIsToldToLookLess() throws IOException {
        write("source/verify/a", "scratch/verify/extra");
        SampleFiles.write(service.folder(), "scratch/verify/a", "SOURCE/VERIFY/A");
        String verify = "{'from': 'source:verify', 'to': 'scratch:verify', 'mode': 'verify'";

        assertThat(api().get(JOBS + "/" + run(verify + "}").id() + "/files")
                        .json()
                        .findValuesAsText("reason"))
                .satisfiesExactly(
                        a -> assertThat(a).startsWith("differs"),
                        extra -> assertThat(extra).startsWith("extra"));
        assertThat(run(verify + ", 'oneWay': true, 'sizeOnly': true}").state()).isEqualTo(JobState.SUCCEEDED);
    }

    @ParameterizedTest
    @CsvSource({
        "source:,local:allow,sync,delete",
        "source:,local:allow,move,delete",
        "partner:a,local:allow,copy,read",
        "local:,source:,copy,writ"
    })
    void whatIsNotAllowedIsRefusedByTheNameOfTheSetting(String from, String to, String mode, String lacking) {
        String json = "{'from': '%s', 'to': '%s', 'mode': '%s'}".formatted(from, to, mode);

        assertThat(api().json("POST", JOBS, json).problem(Code.UNSUITABLE_REMOTE))
                .contains(lacking)
                .containsAnyOf("allow", "writable");
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {
                "'mode': 'mirror',mode",
                "'maxDelete': 1,maxDelete",
                "'oneWay': true,oneWay",
                "'minAge': 'old',minAge"
            })
    void aChoiceThatDoesNotFitIsNamed(String field, String name) {
        assertThat(api().json("POST", JOBS, "{'from': 'source:', 'to': 'local:', " + field + "}")
                        .problem(Code.INVALID_REQUEST))
                .contains(name);
    }

    @Test
    void aRemoteSaysWhatItAllowsAndIsListedOnlyIfItMayBe() {
        assertThat(api().get(REMOTES).as(RemoteView[].class))
                .extracting(remote -> remote.name() + remote.allow() + remote.listable())
                .containsExactlyInAnyOrder(
                        "local[read, write]true",
                        "source[read]true",
                        "scratch[read, write, delete]true",
                        "partner[write]false");
        api().get(REMOTES + "/partner/files").problem(Code.UNSUITABLE_REMOTE);
        api().get(REMOTES + "/nowhere/files").problem(Code.REMOTE_NOT_FOUND);
        api().get(REMOTES + "/source/files?prefix=../local").problem(Code.INVALID_LOCATION);
    }

    @Test
    void aListingIsOfWholeSegmentsAndItsKeysStartAtTheRoot() throws IOException {
        write("source/photos/a", "source/photos/b/c", "source/photos/d", "source/photos-old/e", "source/photos.txt");

        JsonNode first =
                api().get(REMOTES + "/source/files?prefix=photos&limit=2").json();
        JsonNode second = api().get(REMOTES + "/source/files?prefix=photos/&cursor="
                        + first.get("next").asText())
                .json();

        assertThat(first.findValuesAsText("key")).containsExactly("photos/a", "photos/b/c");
        assertThat(first.at("/items/0/size").asInt()).isEqualTo("source/photos/a".length());
        assertThat(second.findValuesAsText("key")).containsExactly("photos/d");
        assertThat(second.get("next").isNull()).isTrue();
        assertThat(api().get(REMOTES + "/source/files?prefix=phot").json().get("items"))
                .isEmpty();
    }

    @Test
    void aShallowListingNamesSubfoldersAndPagesThroughThemAndTheFiles() throws IOException {
        write("source/flat/a", "source/flat/b/c/d", "source/flat/e", "source/flat/f/g");
        Files.createSymbolicLink(service.folder().resolve("source/flat/c"), Path.of("b"));
        String url = REMOTES + "/source/files?prefix=flat&shallow=true&limit=2";

        JsonNode first = api().get(url).json();
        JsonNode second =
                api().get(url + "&cursor=" + first.get("next").asText()).json();

        assertThat(first.findValuesAsText("key")).containsExactly("flat/a");
        assertThat(first.get("folders")).extracting(JsonNode::asText).containsExactly("flat/b/");
        assertThat(second.findValuesAsText("key")).containsExactly("flat/e");
        assertThat(second.get("folders")).extracting(JsonNode::asText).containsExactly("flat/f/");
        assertThat(second.get("next").isNull()).isTrue();
        api().get(REMOTES + "/source/files?shallow=perhaps").problem(Code.INVALID_REQUEST);
    }

    /** The text is what the first release wrote. Its digest is stored with each idempotency key. */
    @Test
    void aRequestWithoutLaterFieldsKeepsItsFingerprint() {
        String released = """
                {"to":"a:b","from":"c:","maxParallel":null,"weight":1,"include":[],"exclude":["*.tmp"],"skip":"none","notify":null}""";

        assertThat(JobJson.write(JobJson.read(released, JobRequest.class))).isEqualTo(released);
        Caller caller = api().with("Idempotency-Key", "modes-test");
        assertThat(caller.json("POST", JOBS, "{'to': 'local:same', 'mode': 'copy', 'name': null}")
                        .header("Location"))
                .isEqualTo(caller.open("local:same"));
        caller.json("POST", JOBS, "{'to': 'local:same', 'name': 'other'}").problem(Code.IDEMPOTENCY_CONFLICT);
    }

    /** Each file's content is its path. */
    private void write(String... paths) throws IOException {
        for (String path : paths) {
            SampleFiles.write(service.folder(), path, path);
        }
    }

    private static Job run(String json) {
        return api().get(api().json("POST", JOBS, json).expect(201).header("Location") + "?wait=30s")
                .job();
    }
}
