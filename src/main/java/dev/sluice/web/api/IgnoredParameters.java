package dev.sluice.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.web.memory.Admission;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.URLEncoder;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Names the query parameters that a route of the API does not know, in a header. They cannot be refused, since released programs may send them. */
@Singleton
class IgnoredParameters {
    private static final String HEADER = "Sluice-Ignored";

    private static final int MAX_NAMES = 10;
    private static final int MAX_NAME = 64;

    private static final Pattern API = Pattern.compile("/api/v1/(jobs|remotes|schedules|settings)");

    /** A route that is not here takes none. */
    private static final List<Known> ROUTES = List.of(
            Known.of("GET|HEAD", "jobs/?", "state", "name", "remote", "caller", "schedule", "limit", "cursor"),
            Known.of("GET|HEAD", "jobs/[^/]+/?", "wait"),
            Known.of("DELETE", "jobs/[^/]+/?", "force"),
            Known.of("GET|HEAD", "jobs/[^/]+/files/?", "state", "limit", "cursor"),
            Known.of("PUT", "jobs/[^/]+/files/.*", "replace"),
            Known.of("GET|HEAD", "remotes/[^/]+/files/?", "prefix", "shallow", "limit", "cursor"),
            Known.of("PUT", "remotes/[^/]+/files/.*", "wait"));

    private record Known(Pattern request, Set<String> names) {
        static Known of(String methods, String path, String... names) {
            return new Known(Pattern.compile("(%s) /api/v1/%s".formatted(methods, path)), Set.of(names));
        }
    }

    /** The parameters of a route. */
    private static Set<String> known(String method, String path) {
        return ROUTES.stream()
                .filter(route -> route.request.matcher(method + " " + path).matches())
                .map(Known::names)
                .findFirst()
                .orElse(Set.of());
    }

    void install(@Observes Router router) {
        router.route().order(Admission.ORDER).handler(IgnoredParameters::name);
    }

    private static void name(RoutingContext context) {
        HttpServerRequest request = context.request();
        String query = request.query();
        String path = Objects.requireNonNullElse(request.path(), "");
        if (query != null && API.matcher(path).lookingAt()) {
            Set<String> known = known(request.method().name(), path);
            // Escaped again, so that no name can break the header or pass for two.
            String ignored = new QueryStringDecoder(query, false)
                    .parameters().keySet().stream()
                            .filter(name -> !known.contains(name))
                            .limit(MAX_NAMES)
                            .map(name -> URLEncoder.encode(name.substring(0, Math.min(name.length(), MAX_NAME)), UTF_8))
                            .collect(Collectors.joining(", "));
            if (!ignored.isEmpty()) {
                context.response().putHeader(HEADER, ignored);
            }
        }
        context.next();
    }
}
