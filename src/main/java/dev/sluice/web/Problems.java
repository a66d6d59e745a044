package dev.sluice.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.engine.job.JobJson;
import dev.sluice.engine.job.Rejection;
import dev.sluice.web.body.RequestBody;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** Answers every failure with a {@link Problem}, whether it arose in a resource, in a route or in the router. */
@Singleton
class Problems {
    private static final Logger LOG = Logger.getLogger(Problems.class);

    /** How long a caller that was refused in the middle of its body has to notice. */
    private static final Duration LINGER = Duration.ofSeconds(5);

    private static final Pattern BROKEN_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");

    /** Names {@code NotFoundException} because Quarkus has a mapper of its own for that. */
    @ServerExceptionMapper({Throwable.class, NotFoundException.class})
    Response fromResource(Throwable failure, RoutingContext context) {
        Problem problem = Problem.of(failure);
        prepare(context, problem);
        return Response.status(problem.status())
                .type(Problem.MEDIA_TYPE)
                .entity(JobJson.write(problem).getBytes(UTF_8))
                .build();
    }

    void install(@Observes Router router) {
        router.route()
                .order(Integer.MIN_VALUE)
                .handler(Problems::ignoreHangUps)
                .handler(Problems::checkEscapes)
                .failureHandler(Problems::fromRoute);
        for (int status : new int[] {400, 404, 405}) {
            router.errorHandler(status, context -> send(context, Problem.ofStatus(status)));
        }
    }

    /** Vert.x would log an error for each connection that its caller resets. */
    private static void ignoreHangUps(RoutingContext context) {
        context.request().connection().exceptionHandler(Problems::connectionFailed);
        context.next();
    }

    private static void connectionFailed(Throwable failure) {
        LOG.log(failure instanceof Exception ? Logger.Level.DEBUG : Logger.Level.ERROR, "A connection failed", failure);
    }

    private static void checkEscapes(RoutingContext context) {
        if (BROKEN_ESCAPE.matcher(context.request().uri()).find()) {
            throw Rejection.invalid("The address has a % without two hex digits: write a % as %25");
        }
        context.next();
    }

    private static void fromRoute(RoutingContext context) {
        Throwable failure = context.failure();
        int status = context.statusCode();
        send(context, failure == null || status < 500 ? Problem.ofStatus(status) : Problem.of(failure));
    }

    private static void send(RoutingContext context, Problem problem) {
        HttpServerResponse response = context.response();
        if (response.headWritten() || response.closed()) {
            // It is too late for a status. A cut connection keeps half an answer from passing for a whole one.
            var _ = context.request().connection().close();
            return;
        }
        prepare(context, problem);
        var _ = response.setStatusCode(problem.status())
                .putHeader(HttpHeaders.CONTENT_TYPE, Problem.MEDIA_TYPE)
                .end(JobJson.write(problem));
    }

    private static void prepare(RoutingContext context, Problem problem) {
        switch (problem.status()) {
            case 401 -> context.response().putHeader("WWW-Authenticate", "Bearer");
            case 429, 503, 507 -> context.response().putHeader(HttpHeaders.RETRY_AFTER, "5");
            default -> {}
        }
        discardBody(context);
    }

    /** Closing at once would reset the connection, and a caller that is still sending would never read the answer. */
    private static void discardBody(RoutingContext context) {
        HttpServerRequest request = context.request();
        if (RequestBody.isAnnouncedBy(request) && !request.isEnded()) {
            context.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
            request.handler(null).resume();
            context.vertx().setTimer(LINGER.toMillis(), _ -> {
                if (!request.isEnded()) {
                    var _ = request.connection().close();
                }
            });
        }
    }
}
