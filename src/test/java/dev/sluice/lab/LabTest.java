package dev.sluice.lab;

import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;

import dev.sluice.concurrent.io.Backend;
import dev.sluice.lab.StyleReport.Event;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.http.ContentType;
import io.restassured.response.ValidatableResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class LabTest {
    @ParameterizedTest
    @CsvSource({"callbacks, 1", "uni, 1", "sequential, 1", "callbacks, 2000", "uni, 2000", "sequential, 2000"})
    void everyStyleEndsOnTickThreeHoweverManyChainsRun(String style, int chains) {
        StyleReport report = style(style + "?chains=" + chains);

        assertThat(report.result()).isEqualTo("three-two-one-done");
        assertThat(report.ticks()).isEqualTo(3);
        assertThat(report.trace()).isNotEmpty().hasSizeLessThanOrEqualTo(1_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"callbacks", "uni", "sequential"})
    void theTraceShowsOneStepInEachTickAndOnlyAFiberYielding(String style) {
        List<Event> trace = style(style).trace();

        assertThat(trace)
                .filteredOn(event -> event.event().equals("step"))
                .extracting(event -> event.tick() + " " + event.detail())
                .containsExactly("1 one-done", "2 two-one-done", "3 three-two-one-done");
        assertThat(trace)
                .filteredOn(
                        event -> event.event().equals("yield") && event.thread().equals("fiber-1"))
                .hasSize(style.equals("sequential") ? 3 : 0);
        assertThat(style(style + "?trace=off").trace()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"callbacks", "uni", "sequential"})
    void everyStyleTakesItsStepsOverHttp(String style) {
        StyleReport report = style(style + "?io=http&chains=60");

        assertThat(report.result()).isEqualTo("three-two-one-done");
        assertThat(report.trace())
                .filteredOn(event -> event.event().equals("step"))
                .hasSize(180);
    }

    @ParameterizedTest
    @CsvSource({"add, fiber", "queue, fiber", "queue, callback"})
    void theThirdTaskStartsOnlyWhenOneOfTwoHasEnded(String via, String producer) {
        var report = post(
                        "max-parallel",
                        Map.of(
                                "maxParallel",
                                2,
                                "durationsMs",
                                List.of(100, 200, 30),
                                "via",
                                via,
                                "producer",
                                producer))
                .statusCode(200)
                .extract()
                .as(MaxParallelRoute.Report.class);

        var tasks = report.tasks();
        assertThat(report.peak()).isEqualTo(2);
        assertThat(tasks).hasSize(3);
        assertThat(tasks.get(1).endMs() - tasks.get(1).startMs()).isGreaterThanOrEqualTo(200);
        assertThat(tasks.get(2).startMs())
                .isGreaterThanOrEqualTo(
                        Math.min(tasks.get(0).endMs(), tasks.get(1).endMs()));
    }

    @Test
    void aCallbackMayAddUpToTheLimitButNotPastIt() {
        post("max-parallel", Map.of("maxParallel", 2, "durationsMs", List.of(1, 1), "producer", "callback"))
                .statusCode(200);
        post("max-parallel", Map.of("maxParallel", 2, "durationsMs", List.of(1000, 2000, 3000), "producer", "callback"))
                .statusCode(400)
                .body("detail", containsString("is not a fiber, so it cannot wait: use queue() here"));
    }

    @Test
    void routinesMakeOneResultAStep() {
        post("routines", Map.of("routines", 5_000, "steps", 7)).statusCode(200).body("results", equalTo(35_000));
    }

    @ParameterizedTest
    @EnumSource
    void pingPongClosesEverySocketOrSaysWhyItCannotBePlayed(Backend backend) {
        var answer =
                post("ping-pong", Map.of("transport", backend.toString(), "pairs", 3, "seconds", 1, "churnMs", 100));

        if (backend.whyUnavailable().isPresent()) {
            answer.statusCode(400).body("detail", containsString("unavailable"));
            return;
        }
        var report = answer.statusCode(200).extract().as(PingPongRoute.Report.class);
        assertThat(report.transport()).isEqualTo(backend.toString());
        assertThat(report.closed()).isEqualTo(report.opened()).isGreaterThanOrEqualTo(6);
        assertThat(report.pongs()).isBetween(report.opened() / 2, report.pings());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            styles/uni?chains=0            | chains must be from 1 to 10000, not 0
            styles/callbacks?chains=10001  | chains must be from 1 to 10000, not 10001
            styles/sequential?chains=many  | chains must be a whole number
            styles/sequential?io=disk      | io must be one of tick, http
            step?prefix=one                | input is required
            """)
    void aBadQueryIsNamed(String path, String detail) {
        given().get("/api/v1/lab/" + path).then().statusCode(400).body("detail", containsString(detail));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            max-parallel | {"durationsMs": [1]}                               | maxParallel is required
            max-parallel | {"maxParallel": 0, "durationsMs": [1]}             | maxParallel must be from 1
            max-parallel | {"maxParallel": 1, "durationsMs": [null]}          | Each of durationsMs is required
            max-parallel | {"maxParallel": 1, "durationsMs": [-1]}            | Each of durationsMs must be from 0
            max-parallel | {"maxParallel": 1, "durationsMs": [20000, 20000]}  | The sum of durationsMs
            max-parallel | {"maxParallel": 1, "durationsMs": [], "via": "x"}  | via must be one of add, queue
            routines     | {"routines": 100001}                               | routines must be from 1 to 100000
            routines     | {"routines": 100000, "steps": 1000000}             | routines times steps
            routines     | null                                               | JSON
            ping-pong    | {"transport": "kqueue"}                            | transport must be one of nio, epoll
            ping-pong    | {"pairs": 5001}                                    | pairs must be from 1 to 5000
            ping-pong    | {"seconds": 61}                                    | seconds must be from 1 to 60
            """)
    void aBadBodyIsNamed(String path, String body, String detail) {
        post(path, body).statusCode(400).body("code", equalTo("invalid-request"), "detail", containsString(detail));
    }

    @Test
    void everyRouteIsInTheOpenApiDocument() {
        var document = given().accept(ContentType.JSON).get("/q/openapi").jsonPath();

        assertThat(document.<String, Object>getMap("paths").keySet())
                .containsAll(Stream.of(
                                "styles/callbacks",
                                "styles/uni",
                                "styles/sequential",
                                "max-parallel",
                                "routines",
                                "ping-pong")
                        .map(route -> "/api/v1/lab/" + route)
                        .toList());
        assertThat(document.getList("paths.'/api/v1/lab/styles/uni'.get.parameters.name", String.class))
                .containsExactlyInAnyOrder("chains", "io", "trace");
        assertThat(document.getList(
                        "components.schemas.MaxParallelRequest.properties.durationsMs.examples[0]", Integer.class))
                .containsExactly(1000, 2000, 3000);
    }

    private static StyleReport style(String path) {
        return given().get("/api/v1/lab/styles/" + path)
                .then()
                .statusCode(200)
                .extract()
                .as(StyleReport.class);
    }

    private static ValidatableResponse post(String path, Object body) {
        return given().contentType(ContentType.JSON)
                .body(body)
                .post("/api/v1/lab/" + path)
                .then();
    }
}
