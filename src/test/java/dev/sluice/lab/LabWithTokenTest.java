package dev.sluice.lab;

import static io.restassured.RestAssured.given;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.not;

import dev.sluice.testing.TestService;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.QuarkusTestProfile;
import io.quarkus.test.junit.TestProfile;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
@TestProfile(LabWithTokenTest.Guarded.class)
class LabWithTokenTest {
    private static final String TOKEN = "a-token-for-the-lab-test";

    public static class Guarded implements QuarkusTestProfile {
        @Override
        public Map<String, String> getConfigOverrides() {
            return Map.of(TestService.SETTINGS, "token: " + TOKEN);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"callbacks", "uni", "sequential"})
    void stepsOverHttpCarryTheTokenToTheServiceItselfWhateverTheHostHeaderSays(String style) {
        given().header("Authorization", "Bearer " + TOKEN)
                .header("Host", "127.0.0.1:1")
                .get("/api/v1/lab/styles/" + style + "?io=http")
                .then()
                .statusCode(200)
                .body("result", equalTo("three-two-one-done"))
                .body(not(containsString(TOKEN)));
    }
}
