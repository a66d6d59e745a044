package dev.sluice.web.dashboard;

import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import dev.sluice.web.Access;
import dev.sluice.web.Token;
import io.smallrye.common.annotation.NonBlocking;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;

/** Trades the token for a cookie that scripts cannot read, so that the page never has to keep the token. */
@Path("/dashboard/session")
@NonBlocking
public class SessionResource {
    private final Access access;

    SessionResource(Access access) {
        this.access = access;
    }

    /** Takes the token itself, or a session could renew itself for ever. */
    @POST
    public void signIn(HttpServerRequest request) {
        Token token = token();
        if (!token.isIn(request)) {
            throw new Rejection(Code.UNAUTHORIZED, "Signing in takes the token, as 'Authorization: Bearer TOKEN'");
        }
        // Behind a proxy, only the browser knows whether it speaks TLS.
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        request.response().addCookie(token.startSession().setSecure(origin != null && origin.startsWith("https://")));
    }

    @DELETE
    public void signOut(HttpServerRequest request) {
        request.response().addCookie(token().endSession());
    }

    private Token token() {
        return access.token()
                .orElseThrow(() -> new Rejection(Code.NOT_FOUND, "This service has no token, so it has no sign-in"));
    }
}
