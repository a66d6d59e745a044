package dev.sluice.lab;

import static io.restassured.RestAssured.given;
import static org.hamcrest.Matchers.containsString;

import dev.sluice.testing.TestService;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.QuarkusTestProfile;
import io.quarkus.test.junit.TestProfile;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
@TestProfile(LabOffTest.Off.class)
class LabOffTest {
    public static class Off implements QuarkusTestProfile {
        @Override
        public Map<String, String> getConfigOverrides() {
            return Map.of(TestService.SETTINGS, "lab: { enabled: false }");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /api/v1/lab/styles/callbacks",
        "GET, /api/v1/lab/styles/uni",
        "GET, /api/v1/lab/styles/sequential",
        "GET, /api/v1/lab/step?prefix=a&input=b",
        "GET, /api/v1/lab/github?users=a",
        "POST, /api/v1/lab/max-parallel",
        "POST, /api/v1/lab/routines",
        "POST, /api/v1/lab/ping-pong",
        "DELETE, /api/v1/lab/routines",
        "GET, /api/v1/%6Cab/styles/uni",
        "GET, /api/v1/jobs/../lab/styles/uni",
        "GET, /api;a=1/v1/lab/styles/uni"
    })
    void nothingBelowTheLabAnswers(String method, String path) {
        given().urlEncodingEnabled(false)
                .request(method, path)
                .then()
                .statusCode(404)
                .body("detail", containsString("sluice.lab.enabled"));
    }
}
