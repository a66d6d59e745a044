package dev.sluice.web.api;

import static dev.sluice.web.Caller.JOBS;
import static dev.sluice.web.Caller.REMOTES;
import static dev.sluice.web.Caller.api;
import static dev.sluice.web.Caller.file;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.JobFile;
import dev.sluice.engine.job.JobState;
import dev.sluice.engine.view.Listing;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.TestService;
import dev.sluice.web.Caller;
import dev.sluice.web.Caller.Reply;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

@QuarkusTest
class FilesTest {
    private static final List<String> NAMES = List.of(
            "a b",
            "a+b",
            "a%20b",
            "100%",
            "a#b",
            "a?b",
            "a;b",
            "a;c",
            "a\\b",
            "a\"b",
            "a,b",
            "🙂",
            "line\nbreak",
            "dots..",
            "\u00e9",
            "e\u0301",
            " edge ",
            "deep/files/down");

    @Inject
    TestService service;

    @ParameterizedTest
    @ValueSource(strings = {"local", "partner"})
    void everyNameLandsAsItIsAndNoTwoMerge(String remote) throws IOException {
        String job = api().open(remote + ":names");
        for (String name : NAMES) {
            api().put(file(job, name), name).expect(202);
            assertThat(api().get(file(job, name)).as(JobFile.class).key()).isEqualTo(name);
        }

        assertThat(api().finish(job).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(remote.equals("local") ? landed("names") : SampleFiles.received(service.receiver(), "names/"))
                .isEqualTo(digestsOf(NAMES));
    }

    @Test
    void everyNameLandsAsItIsFromAForm() throws IOException {
        String job = api().open("local:form");
        String parts = NAMES.stream()
                .map(name -> part("filename*=UTF-8''" + SdkHttpUtils.urlEncodeIgnoreSlashes(name), name))
                .collect(Collectors.joining());

        form(job, parts).expect(202);

        assertThat(api().finish(job).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(landed("form")).isEqualTo(digestsOf(NAMES));
    }

    @Test
    void aPlusOrASemicolonNeedsNoEscapeAndASlashMayHaveOne() {
        String job = api().open("local:plain");
        for (String key : List.of("a+b", "a;b=c", "d%2Fe")) {
            api().put(job + "/files/" + key, key).expect(202);
        }

        assertThat(keys(api().get(job + "/files").json())).containsExactly("a+b", "a;b=c", "d/e");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../out",
                "%2e%2e/out",
                "..%2Fout",
                "a/../../out",
                "/tmp/out",
                "%2Ftmp/out",
                "a//b",
                "./a",
                "a/",
                "a%00b",
                "%FF",
                "%C0%AE%C0%AE/out",
                ""
            })
    void aKeyThatBreaksARuleIsRefusedAndNotRepaired(String key) {
        String job = api().open("local:refused");

        api().put(job + "/files/" + key, "x").problem(Code.INVALID_KEY);
        api().put(REMOTES + "/local/files/" + key, "x").problem(Code.INVALID_KEY);
        form(job, part("filename*=UTF-8''" + key, "x")).problem(Code.INVALID_KEY);

        assertThat(api().finish(job).files().total()).isZero();
    }

    @Test
    void aKeyMayHave1024BytesHoweverItIsEncoded() {
        String job = api().open("partner:long");

        api().put(file(job, "é".repeat(512)), "x").expect(202);
        assertThat(api().put(file(job, "é".repeat(513)), "x").problem(Code.INVALID_KEY))
                .contains("1024 bytes");
        assertThat(api().finish(job).files().done()).isEqualTo(1);
    }

    @Test
    void aLocationCannotLeaveItsRemote() throws IOException {
        SampleFiles.write(service.folder(), "outside/private", "x");
        Files.createSymbolicLink(
                service.folder().resolve("source/link"), service.folder().resolve("outside"));
        String job = api().open("local:escape");

        for (String from : List.of("source:../outside/private", "source:/etc", "source:link/private", "file:///etc")) {
            api().json("POST", JOBS, "{'to': 'local:escape', 'from': '%s'}".formatted(from))
                    .expect(400);
            api().json("POST", job + "/files", "[{'from': '%s'}]".formatted(from))
                    .expect(400);
        }
        api().json("POST", JOBS, "{'to': 'local:../outside'}").problem(Code.INVALID_LOCATION);

        assertThat(api().finish(job).files().total()).isZero();
    }

    @Test
    void aKeyAddedAgainMustHaveTheSameContentAndAClosedJobTakesNoNewOne() {
        String job = api().open("local:again");
        api().put(file(job, "a"), "one").expect(202);

        api().put(file(job, "a"), "two").problem(Code.KEY_CONFLICT);
        api().finish(job);
        api().put(file(job, "b"), "one").problem(Code.JOB_CLOSED);

        assertThat(api().put(file(job, "a"), "one").expect(202).job().files().total())
                .isEqualTo(1);
        api().get(file(job, "b")).problem(Code.FILE_NOT_FOUND);
    }

    @Test
    void oneCallSendsOneFileOnceHoweverOftenItIsRepeated() {
        Caller caller = api().with("Idempotency-Key", "files-test");
        String path = REMOTES + "/partner/files/alone/a.txt?wait=30s";

        Reply first = caller.put(path, "one").expect(202);

        assertThat(first.job().state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(first.header("Location")).isEqualTo(JOBS + "/" + first.job().id());
        assertThat(caller.put(path, "one").job().id()).isEqualTo(first.job().id());
        caller.put(path, "two").problem(Code.IDEMPOTENCY_CONFLICT);
        assertThat(service.receiver().stored("alone/a.txt").count()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "application/json,application/json",
        "multipart/form-data; boundary=b,multipart/form-data; boundary=b",
        "application/x-www-form-urlencoded,image/png"
    })
    void aBodyIsTheFileWhateverItsTypeAndKeepsThatUnlessItIsCurlsDefault(String sent, String kept) {
        api().with("Content-Type", sent)
                .put(REMOTES + "/partner/files/typed.png?wait=30s", "a=%zz&{")
                .expect(202);

        assertThat(service.receiver().stored("typed.png"))
                .extracting(Receiver.Stored::contentType, Receiver.Stored::text)
                .containsExactly(kept, "a=%zz&{");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 20 << 20})
    void aBodyOfUnknownLengthArrivesWithOne(int size) {
        byte[] body = new byte[size];
        new Random(size).nextBytes(body);

        api().send(
                        "PUT",
                        REMOTES + "/partner/files/chunked?wait=30s",
                        BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)))
                .expect(202);

        Receiver.Stored stored = service.receiver().stored("chunked");
        assertThat(stored.sha256()).isEqualTo(SampleFiles.sha256(body));
        assertThat(stored.request().header("Content-Length")).isEqualTo(String.valueOf(size));
    }

    @Test
    void aBodyThatIsNotTheWholeFileAsItIsIsRefused() {
        String path = REMOTES + "/local/files/partial";

        api().with("Content-Range", "bytes 5-5/6").put(path, "x").problem(Code.INVALID_REQUEST);
        api().with("Content-Encoding", "gzip").put(path, "x").problem(Code.UNSUPPORTED_MEDIA_TYPE);
    }

    @Test
    void aFormMayHoldHundredsOfFiles() throws IOException {
        String job = api().open("partner:hundreds");
        List<String> names = IntStream.range(0, 300).mapToObj(i -> "é/" + i).toList();

        form(
                        job,
                        names.stream()
                                .map(name -> part("filename=\"" + name + "\"", name))
                                .collect(Collectors.joining()))
                .expect(202);

        api().finish(job);
        assertThat(SampleFiles.received(service.receiver(), "hundreds/")).isEqualTo(digestsOf(names));
    }

    @Test
    void aRequestAddsAllOfItsFilesOrNone() throws IOException {
        SampleFiles.write(service.folder(), "source/all/a", "a");
        String job = api().open("local:none");

        assertThat(form(job, part("filename=a", "a") + part("size=1", "b")).problem(Code.INVALID_REQUEST))
                .contains("not a file");
        form(job, part("filename=a", "a") + part("filename=a", "other")).problem(Code.KEY_CONFLICT);
        form(job, "").problem(Code.INVALID_REQUEST);
        api().json("POST", job + "/files", "[{'from': 'source:all/a'}, {'from': 'source:all/b'}]")
                .problem(Code.SOURCE_NOT_FOUND);

        assertThat(api().finish(job).files().total()).isZero();
    }

    @Test
    void aListAddsFilesUnderTheirKeysOrTheirOwnNames() throws IOException {
        String digest = SampleFiles.write(service.folder(), "source/listed/a.txt", "a");
        String job = api().open("local:listed");

        api().json(
                        "POST",
                        job + "/files",
                        "[{'from': 'source:listed/a.txt', 'key': 'x/y'}, {'from': 'source:listed/a.txt', 'key': null}]")
                .expect(202);

        api().finish(job);
        assertThat(landed("listed")).isEqualTo(Map.of("x/y", digest, "a.txt", digest));
    }

    @Test
    void jsonIsPagedAndCsvIsWhole() throws IOException {
        Set<String> keys = SampleFiles.make(service.folder().resolve("source/many"), Listing.MAX_LIMIT + 1)
                .keySet();
        String job = api().open("partner:many");
        api().call("POST", job + "/pause").expect(200);
        api().json(
                        "POST",
                        job + "/files",
                        keys.stream()
                                .map(key -> "{'from': 'source:many/%s', 'key': '%s'}".formatted(key, key))
                                .collect(Collectors.joining(",", "[", "]")))
                .expect(202);

        JsonNode first = api().get(job + "/files?limit=1000").json();
        JsonNode last =
                api().get(job + "/files?cursor=" + first.get("next").asText()).json();

        assertThat(Stream.concat(keys(first), keys(last))).containsExactlyElementsOf(keys);
        assertThat(last.get("next").isNull()).isTrue();
        assertThat(keys(api().get(job + "/files").json())).hasSize(100);
        assertThat(csvKeys(job + "/files")).containsExactlyElementsOf(keys);
        assertThat(csvKeys(job + "/files?state=failed")).isEmpty();
        api().call("POST", job + "/cancel").expect(200);
    }

    @Test
    void aNameStaysTextInCsv() throws IOException {
        String job = api().open("local:csv");
        for (String name : List.of("=1+1", "@a", "-2", " +3", "\t4", "'5", "a,\"b\"\r\nc", "cr\ronly", "<script>é")) {
            api().put(file(job, name), "x").expect(202);
        }

        assertThat(csvKeys(job + "/files"))
                .containsExactlyInAnyOrder(
                        "'=1+1", "'@a", "'-2", "' +3", "'\t4", "''5", "a,\"b\"\r\nc", "cr\ronly", "<script>é");
    }

    @Test
    void theAcceptHeaderChoosesTheForm() {
        String files = api().open("local:accept") + "/files";

        assertThat(api().with("Accept", "*/*").get(files).body()).startsWith("{");
        assertThat(api().with("Accept", "application/json;q=0.5, text/csv")
                        .get(files)
                        .body())
                .startsWith("key,");
        api().with("Accept", "image/png").get(files).problem(Code.NOT_ACCEPTABLE);
        api().with("Accept", "text/csv").get(JOBS + "/nothing/files").problem(Code.JOB_NOT_FOUND);
    }

    private Map<String, String> landed(String folder) throws IOException {
        return SampleFiles.in(service.folder().resolve("local").resolve(folder));
    }

    /** Each of these files holds its own name. */
    private static Map<String, String> digestsOf(List<String> names) {
        return names.stream().collect(Collectors.toMap(name -> name, name -> SampleFiles.sha256(name.getBytes(UTF_8))));
    }

    private static String part(String parameter, String content) {
        return "--b\r\nContent-Disposition: form-data; name=\"file\"; " + parameter + "\r\n\r\n" + content + "\r\n";
    }

    private static Reply form(String job, String parts) {
        return api().with("Content-Type", "multipart/form-data; boundary=b")
                .send("POST", job + "/files", BodyPublishers.ofString(parts + "--b--\r\n"));
    }

    private static Stream<String> keys(JsonNode page) {
        return page.get("items").valueStream().map(file -> file.get("key").asText());
    }

    private static List<String> csvKeys(String path) throws IOException {
        Reply csv = api().with("Accept", "text/csv").get(path).expect(200);
        try (MappingIterator<JsonNode> rows = new CsvMapper()
                .readerFor(JsonNode.class)
                .with(CsvSchema.emptySchema().withHeader())
                .readValues(csv.body())) {
            return rows.readAll().stream().map(row -> row.get("key").asText()).toList();
        }
    }
}
