package dev.sluice.lab.github;

import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.EnumNames;
import dev.sluice.engine.job.Rejection;
import dev.sluice.lab.Lab;
import dev.sluice.pages.Address;
import dev.sluice.web.pages.Pages;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** A page of {@link News}, which says how long it took. */
@Path(Lab.ROOT + "/github")
@Tag(name = Lab.TAG)
public class GithubRoute {
    private static final int MAX_USERS = 16;

    @CheckedTemplate
    static class Templates {
        static native TemplateInstance news(Map<String, String> lines, String mode, long elapsedMs);

        private Templates() {}
    }

    private final Pages pages;

    GithubRoute(Pages pages) {
        this.pages = pages;
    }

    @GET
    @Operation(operationId = "getGithubNews", summary = "Show what some GitHub users last worked on")
    @APIResponse(responseCode = "200", description = "A line for each", content = @Content(mediaType = "text/html"))
    public Uni<Response> news(
            @RestQuery
                    @Parameter(description = "Up to " + MAX_USERS + " names, between commas", required = true)
                    @Nullable
                    String users,
            @RestQuery @Parameter(description = "cooperative (the default) or blocking") @Nullable String mode) {
        var news = new News(users(users), mode(mode));
        for (Address address : List.of(LatestWork.EVENTS, LatestWork.MANIFEST)) {
            if (!pages.reads(address.remote())) {
                throw new Rejection(
                        Code.UNKNOWN_REMOTE,
                        "This example needs the http remotes github-api and github-raw. 'sluice demo' has stand-ins");
            }
        }
        return pages.html(() -> page -> {
            long start = System.nanoTime();
            Map<String, String> lines = page.use(news);
            long elapsedMs = Lab.millisSince(start);
            return Templates.news(lines, EnumNames.of(news.mode()), elapsedMs).render();
        });
    }

    private static List<String> users(@Nullable String text) {
        List<String> users = Stream.of(Objects.requireNonNullElse(text, "").split(","))
                .map(String::strip)
                .filter(user -> !user.isEmpty())
                .distinct()
                .toList();
        if (users.isEmpty() || users.size() > MAX_USERS) {
            throw Rejection.invalid("users must be 1 to " + MAX_USERS + " names, between commas");
        }
        if (!users.stream().allMatch(user -> user.matches("[\\w-]{1,39}"))) {
            throw Rejection.invalid("Each of users must be up to 39 letters, digits, - and _");
        }
        return users;
    }

    private static News.Mode mode(@Nullable String text) {
        return text == null || text.isEmpty() ? News.Mode.COOPERATIVE : EnumNames.parse(News.Mode.class, "mode", text);
    }
}
