package dev.sluice.web.dashboard;

import static io.restassured.RestAssured.get;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class PageTest {
    @Test
    void thePolicyAllowsOnlyTheServicesOwnFiles() {
        assertThat(get("/").header("Content-Security-Policy"))
                .contains("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
                .doesNotContain("unsafe", "*", "http");
    }

    @Test
    void theOperatorsPagesAreNotBoundByThatPolicy() {
        assertThat(get("/pages/any").header("Content-Security-Policy")).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/assets/main.js", "/assets/css/base.css"})
    void aBrowserAsksAgainAfterAnUpgrade(String path) {
        get(path).then().statusCode(200).header("Cache-Control", "no-cache");
    }
}
