package dev.sluice.web.pages;

import dev.sluice.testing.TestService;
import io.quarkus.test.junit.QuarkusTestProfile;
import java.util.Map;

/** One service for the tests of pages, which reads its folder anew for each request. */
public class PagesService implements QuarkusTestProfile {
    @Override
    public Map<String, String> getConfigOverrides() {
        return Map.of(TestService.SETTINGS, """
                pages: { reload: true, timeout: 5m }
                remotes:
                  shop: { type: http, url: RECEIVER/shop }
                  members: { type: http, url: RECEIVER/members, pass-headers: [Cookie, Accept-Language] }
                  github-api: { type: http, url: RECEIVER/api }
                  github-raw: { type: http, url: RECEIVER/raw }
                """);
    }
}
