package dev.sluice.web.dashboard;

import dev.sluice.engine.caller.Caller;
import dev.sluice.engine.caller.Grant;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.job.Rejection;
import dev.sluice.web.Access;
import dev.sluice.web.Token;
import dev.sluice.web.access.PageRequests;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.common.annotation.NonBlocking;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Trades the token for a cookie that scripts cannot read, so that the page never has to keep the token. */
@Path("/dashboard/session")
@NonBlocking
public class SessionResource {
    private final Access access;

    SessionResource(Access access) {
        this.access = access;
    }

    /**
     * Who is signed in.
     *
     * @param caller null for the operator
     * @param grants the locations, by what may be done there
     */
    @RegisterForReflection
    public record Identity(@Nullable String caller, Map<String, List<Location>> grants) {}

    /** Also starts the page session. A page's own answer must not: a slow one could arrive after signing out. */
    @GET
    @Produces(MediaType.APPLICATION_JSON)
    public Identity identity(RoutingContext context) {
        HttpServerRequest request = context.request();
        access.bySession(request)
                .flatMap(bearer -> bearer.token().startPageSession(request))
                .ifPresent(cookie -> context.response().addCookie(cookie.setSecure(PageRequests.cameByTls(request))));
        Caller caller = Access.callerOf(context);
        return new Identity(
                caller.name(),
                caller.grants().stream()
                        .collect(Collectors.groupingBy(
                                grant -> grant.permission().word(),
                                Collectors.mapping(Grant::location, Collectors.toList()))));
    }

    /** Takes the token itself, or a session could renew itself for ever. */
    @POST
    public void signIn(HttpServerRequest request) {
        checkHasSignIn();
        Token token = access.byToken(request)
                .orElseThrow(() -> new Rejection(
                        Code.UNAUTHORIZED, "Signing in takes the token, as 'Authorization: Bearer TOKEN'"))
                .token();
        // Behind a proxy, only the browser knows whether it speaks TLS.
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        request.response()
                .addCookie(token.startSession()
                        .setSecure(request.isSSL() || (origin != null && origin.startsWith("https://"))));
    }

    @DELETE
    public void signOut(HttpServerRequest request) {
        checkHasSignIn();
        Token.endSessions().forEach(request.response()::addCookie);
    }

    private void checkHasSignIn() {
        if (!access.asksForToken()) {
            throw new Rejection(Code.NOT_FOUND, "This service has no token, so it has no sign-in");
        }
    }
}
