package dev.sluice.web;

import static io.restassured.RestAssured.given;
import static org.hamcrest.Matchers.equalTo;

import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ProblemsTest {
    @Test
    void aStartedServiceIsReady() {
        given().get("/q/health/ready").then().statusCode(200).body("checks[0].name", equalTo("engine"));
    }

    @Test
    void anUnknownAddressIsAProblemDetail() {
        given().get("/nothing")
                .then()
                .statusCode(404)
                .contentType(Problem.MEDIA_TYPE)
                .body("code", equalTo("not-found"));
    }
}
