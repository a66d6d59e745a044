package dev.sluice.web.pages;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.app.Application;
import dev.sluice.app.settings.Settings;
import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import dev.sluice.pages.Component;
import dev.sluice.pages.Composed;
import dev.sluice.pages.Composer;
import dev.sluice.pages.PageException;
import dev.sluice.pages.json.Json;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.pages.site.PageSettings;
import dev.sluice.web.Access;
import dev.sluice.web.memory.MemoryBudget;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Answers a request with a component. The supplier runs on a fiber. Quarkus cancels the Uni when the client leaves,
 * which cancels the page and its requests.
 */
@Singleton
public class Pages {
    /** The header that names what a page went on without. */
    public static final String PARTIAL = "Sluice-Partial";

    /** The header that names the remotes for which a page used a stale answer. */
    public static final String STALE = "Sluice-Stale";

    private static final String HTML = MediaType.TEXT_HTML + ";charset=UTF-8";

    private final Composer composer;
    private final MemoryBudget budget;
    private final Access access;
    private final Optional<Boolean> sandbox;
    private final RoutingContext currentRequest;
    private final FailureLog log = new FailureLog();

    Pages(
            Vertx vertx,
            Application application,
            Settings settings,
            MemoryBudget budget,
            Access access,
            RoutingContext currentRequest) {
        this.budget = budget;
        this.access = access;
        this.currentRequest = currentRequest;
        PageSettings pages = settings.pages();
        sandbox = pages.sandbox();
        composer = new Composer(vertx, application.remotes(), pages.timeout(), pages.cacheSize());
    }

    /** Whether components can read from a remote of this name. */
    public boolean reads(String remote) {
        return composer.reads(remote);
    }

    /** An answer whose body is the component's markup, which it must have escaped. */
    public Uni<Response> html(Supplier<Component<String>> root) {
        var exchange = new Exchange(HTML);
        return Fibers.uni(() -> exchange.answer(200, root, (html, _) -> html));
    }

    /** As {@link #html(Supplier)}, but a failure is answered with its status and another component's markup, if that works. */
    Uni<Response> html(Supplier<Component<String>> root, Function<Rejection, Component<String>> errorPage) {
        var exchange = new Exchange(HTML);
        return Fibers.uni(() -> {
            try {
                return exchange.answer(200, root, (html, _) -> html);
            } catch (Rejection failure) {
                if (failure.code() == Code.PAGES_BUSY) {
                    throw failure;
                }
                try {
                    return exchange.answer(failure.code().status(), () -> errorPage.apply(failure), (html, _) -> html);
                } catch (Rejection _) {
                    throw failure;
                }
            }
        });
    }

    /** An answer whose body is the component's JSON. */
    public Uni<Response> json(Supplier<Component<JsonNode>> root) {
        var exchange = new Exchange(MediaType.APPLICATION_JSON);
        return Fibers.uni(() -> exchange.answer(200, root, Json::text));
    }

    /** The current request and its answer. It is made on the request's own thread, and then used on a fiber. */
    private final class Exchange {
        private final HttpVisitor visitor;
        private final PageResponse response;

        Exchange(String type) {
            HttpServerRequest request = currentRequest.request();
            boolean hasToken = access.asksForToken();
            visitor = new HttpVisitor(
                    Access.callerOf(currentRequest),
                    request.headers(),
                    access.byToken(request).isPresent(),
                    Optional.empty());
            response = new PageResponse(currentRequest, type, hasToken, sandbox.orElse(hasToken));
        }

        <T> Response answer(int status, Supplier<Component<T>> root, BiFunction<T, PageMemory, String> asText)
                throws InterruptedException {
            try (var account = new BudgetAccount(budget)) {
                var memory = new PageMemory(account);
                Composed<String> page = compose(root.get(), asText, memory);
                memory.keepOnly(PageMemory.sizeOf(page.value()));
                page.gaps()
                        .forEach(gap -> log.note("A page went on without " + PageResponse.nameOf(gap), gap.failure()));
                page.stale().forEach(gap -> log.note("A page used a stale answer", gap.failure()));
                return response.end(status, page, memory);
            } catch (PageException failure) {
                if (response.hasBegun()) {
                    log.note("A page was broken off after a flush", failure);
                    return response.breakOff();
                }
                response.forbidStoring();
                Code code = codeOf(failure);
                if (code.status() >= 500) {
                    log.note("A page failed", failure);
                }
                throw new Rejection(code, sentence(String.valueOf(failure.getMessage())), failure);
            }
        }

        /** The result holds none of the page's answers. */
        private <T> Composed<String> compose(
                Component<T> root, BiFunction<T, PageMemory, String> asText, PageMemory memory)
                throws InterruptedException {
            Composed<T> page = composer.compose(
                    root,
                    response.canStream() ? visitor.streamingTo(part -> response.write(part, memory)) : visitor,
                    memory);
            return page.with(asText.apply(page.value(), memory));
        }
    }

    private static Code codeOf(PageException failure) {
        return switch (failure.kind()) {
            case UNKNOWN, ABSENT -> Code.NOT_FOUND;
            case FORBIDDEN -> Code.FORBIDDEN;
            case BAD_PARAMETER -> Code.INVALID_REQUEST;
            case UPSTREAM, TOO_LARGE -> Code.UPSTREAM_FAILED;
            case TIMEOUT -> Code.UPSTREAM_TIMEOUT;
            case BUSY -> Code.PAGES_BUSY;
            case BROKEN -> Code.INTERNAL_ERROR;
        };
    }

    /** Other messages begin with a name, whose case matters. */
    private static String sentence(String message) {
        return message.replaceFirst("^the ", "The ");
    }
}
