package dev.sluice.web;

import static dev.sluice.web.Caller.JOBS;
import static dev.sluice.web.Caller.REMOTES;
import static dev.sluice.web.Caller.api;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.job.Code;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who gets in when there is no token. */
@QuarkusTest
class AccessTest {
    @ParameterizedTest
    @CsvSource({
        "localhost,200",
        "LOCALHOST:8080,200",
        "127.0.0.1:8080,200",
        "[::1]:8080,200",
        "other.example,403",
        "localhost.other.example,403",
        "127.0.0.1.other.example,403"
    })
    void onlyALoopbackHostIsAnswered(String host, int status) throws IOException {
        for (String path : List.of(REMOTES, "/q/metrics")) {
            assertThat(api().raw("GET " + path, host)).startsWith("HTTP/1.1 " + status);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"https://other.example", "http://127.0.0.1:1", "null"})
    void aPageOfAnotherOriginIsRefused(String origin) {
        api().with("Origin", origin).json("POST", JOBS, "{'to': 'local:'}").problem(Code.FORBIDDEN);
        api().with("Origin", origin).put(REMOTES + "/local/files/foreign", "x").problem(Code.FORBIDDEN);
    }

    @Test
    void ourOwnPagesGetIn() {
        api().with("Origin", "http://127.0.0.1:" + api().port())
                .json("POST", JOBS, "{'to': 'local:'}")
                .expect(201);
    }

    @Test
    void anotherSiteMayLinkToUsButNotEmbedUs() {
        Caller elsewhere = api().with("Sec-Fetch-Site", "cross-site");

        elsewhere.with("Sec-Fetch-Dest", "document").get(REMOTES).expect(200);
        elsewhere.with("Sec-Fetch-Dest", "image").get(REMOTES).problem(Code.FORBIDDEN);
    }
}
