package dev.sluice.web.pages;

import dev.sluice.pages.Component;
import dev.sluice.web.access.PageRequests;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;

/** The routes to the pages folder. */
@Path("/")
@Tag(name = "Pages")
public class PagesResource {
    private static final int MAX_PARAMETERS = 1_024;
    private static final String PARTIAL = " If a part is missing, the header " + Pages.PARTIAL + " names it";

    private final Pages pages;
    private final PageFiles files;

    PagesResource(Pages pages, PageFiles files) {
        this.pages = pages;
        this.files = files;
    }

    @GET
    @Path("pages/{name:.+}")
    @Operation(operationId = "getPage", summary = "Render a page from the pages folder")
    @APIResponse(responseCode = "200", description = "The page." + PARTIAL, content = @Content(mediaType = "text/html"))
    public Uni<Response> page(@RestPath String name, @Context RoutingContext context) {
        return render(context);
    }

    /** The root's index, which the document has as the page {@code index}. */
    @GET
    @Path("pages")
    @Operation(hidden = true)
    public Uni<Response> index(@Context RoutingContext context) {
        return render(context);
    }

    @GET
    @Path("components/{name:.+}")
    @Operation(operationId = "getComponent", summary = "Make a component's calls, with its parameters from the query")
    @APIResponse(
            responseCode = "200",
            description = "Each call's result, by its name." + PARTIAL,
            content = @Content(mediaType = "application/json"))
    public Uni<Response> component(@RestPath String name, @Context HttpServerRequest request) {
        Map<String, String> query = query(request);
        return pages.json(() -> files.site().data(name, query));
    }

    /** Reads the path as it was sent, so that an encoded slash stays within its parameter. */
    private Uni<Response> render(RoutingContext context) {
        String path = context.normalizedPath().replaceFirst("^/pages[^/]*/?", "");
        Map<String, String> query = query(context.request());
        Supplier<Component<String>> page = () -> files.site().page(path, query);
        if (!PageRequests.wantsHtml(context.request())) {
            return pages.html(page);
        }
        return pages.html(page, failure -> {
            int status = failure.code().status();
            return files.site()
                    .errorPage(status, HttpResponseStatus.valueOf(status).reasonPhrase(), failure.detail(), query);
        });
    }

    /** The first value of each parameter. Quarkus's own reading would end a value at a semicolon. */
    private static Map<String, String> query(HttpServerRequest request) {
        var query = new LinkedHashMap<String, String>();
        new QueryStringDecoder(request.uri(), StandardCharsets.UTF_8, true, MAX_PARAMETERS, true)
                .parameters()
                .forEach((name, values) -> query.put(name, values.getFirst()));
        return query;
    }
}
