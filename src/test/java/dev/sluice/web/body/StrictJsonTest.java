package dev.sluice.web.body;

import static dev.sluice.web.Caller.JOBS;
import static dev.sluice.web.Caller.api;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.Skip;
import io.quarkus.test.junit.QuarkusTest;
import java.net.http.HttpRequest.BodyPublishers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class StrictJsonTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                               | The body must be an object
            null                                             | The body must be an object
            []                                               | The body must be an object
            {}                                               | A job needs 'to'
            {'to': 'local:'                                  | ends too soon
            {'to': 'local:',}                                | line 1, column 17
            {“to”: “local:”}                                 | straight double quotes
            {'to': 'local:'} {}                              | more follows
            {'to': 'local:', 'to': 'partner:'}               | 'to' is given twice
            {'to': 'local:', 'max_parallel': 2}              | 'max_parallel' is not a known field
            {'to': 'local:', 'From': 'source:'}              | 'From' is not a known field
            {'to': 'local:', 'notify': {'to': 'a:', 'x': 1}} | 'notify.x' is not a known field
            {'to': 'local:', 'notify': 'partner:'}           | 'notify' must be an object
            {'to': 7}                                        | 'to' must be a string
            {'to': 'local:', 'weight': '2'}                  | 'weight' must be a whole number
            {'to': 'local:', 'weight': 1.5}                  | 'weight' must be a whole number
            {'to': 'local:', 'weight': 99999999999}          | 'weight' is too large
            {'to': 'local:', 'weight': 0}                    | weight must be from 1
            {'to': 'local:', 'exclude': '*.tmp'}             | 'exclude' must be a list
            {'to': 'local:', 'exclude': [1]}                 | 'exclude[0]' must be a string
            {'to': 'local:', 'skip': 'always'}               | none, sent-unchanged
            {'to': 'local:', 'skip': 1}                      | skip
            """)
    void aFaultInAJobIsNamed(String json, String detail) {
        assertThat(api().json("POST", JOBS, json).problem(Code.INVALID_REQUEST)).contains(detail);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'from': 'source:a'}                   | The body must be a list
            [null]                                 | '[0]' must be an object
            ['source:a']                           | '[0]' must be an object
            [{'from': 'source:a'}, {'key': 'b'}]   | At [1]: Each file needs 'from'
            [{'from': 'source:a', 'name': 'b'}]    | '[0].name' is not a known field
            """)
    void aFaultInAListIsNamedWithItsPlace(String json, String detail) {
        String files = api().open("local:faults") + "/files";

        assertThat(api().json("POST", files, json).problem(Code.INVALID_REQUEST))
                .contains(detail);
    }

    @Test
    void aBadLocationIsNamedByItsFieldAndNotRepeated() {
        String detail = api().json("POST", JOBS, "{'to': 'local:', 'from': 'https://ada:secret@host/'}")
                .problem(Code.INVALID_LOCATION);

        assertThat(detail).startsWith("At 'from': A location is").doesNotContain("secret");
    }

    @Test
    void deepNestingIsRefused() {
        api().json("POST", JOBS, "{'x': " + "[".repeat(100_000)).problem(Code.INVALID_REQUEST);
    }

    @Test
    void bytesThatAreNotUtf8AreRefusedAndNotReplaced() {
        api().send("POST", JOBS, BodyPublishers.ofString("{\"to\": \"local:café\"}", ISO_8859_1))
                .problem(Code.INVALID_REQUEST);
    }

    @ParameterizedTest
    @ValueSource(strings = {"application/json; charset=utf-8", "application/x-www-form-urlencoded", "text/plain"})
    void jsonAsPeopleSaveAndSendItIsRead(String contentType) {
        String json = "\uFEFF\r\n{\"to\": \"local:é+100%/\",\r\n\t\"skip\": \"Existing\"}\r\n\r\n";

        Job job = api().with("Content-Type", contentType)
                .send("POST", JOBS, BodyPublishers.ofString(json))
                .job();

        assertThat(job.to()).hasToString("local:é+100%");
        assertThat(job.skip()).isEqualTo(Skip.EXISTING);
    }

    @Test
    void nullIsTheSameAsLeftOut() {
        Job job = api().json(
                        "POST",
                        JOBS,
                        "{'to': 'local:', 'from': null, 'maxParallel': null, 'weight': null, 'include': null, 'exclude': null, 'skip': null, 'notify': null}")
                .job();

        assertThat(job).extracting(Job::weight, Job::skip, Job::doneAdding).containsExactly(1, Skip.NONE, false);
    }
}
