package dev.sluice.web;

import dev.sluice.app.settings.Settings;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.InstantSource;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Decides who gets in, before any other route sees the request.
 *
 * <p>A browser can be made to send requests by any site that its user visits. So whatever relies on something that
 * the browser supplies by itself, a session's cookie or its place on this machine, must come from our own pages.
 */
@Singleton
public class Access {
    /** Routes of a higher order than this run behind it. */
    public static final int ORDER = -1000;

    /** Matched on the path as it was sent, with no room for a dot segment that would lead elsewhere. */
    private static final Pattern PUBLIC = Pattern.compile("/q/health(/[a-z]*)?|/(assets|webjars)(/\\w[\\w.-]*){1,6}");

    private static final Pattern LOOPBACK =
            Pattern.compile("(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?", Pattern.CASE_INSENSITIVE);

    private final Optional<Token> token;

    Access(Settings settings) {
        token = settings.token().map(secret -> new Token(secret, InstantSource.system()));
    }

    public Optional<Token> token() {
        return token;
    }

    void install(@Observes Router router) {
        router.route().order(ORDER).handler(this::check);
    }

    private void check(RoutingContext context) {
        HttpServerRequest request = context.request();
        if (token.isEmpty()) {
            checkHost(request);
            checkOrigin(request);
        } else if (!PUBLIC.matcher(request.path()).matches()) {
            checkToken(request, token.get());
        }
        context.next();
    }

    private static void checkToken(HttpServerRequest request, Token token) {
        if (token.isIn(request)) {
            return;
        }
        if (!token.hasSessionIn(request)) {
            throw new Rejection(
                    Code.UNAUTHORIZED, "The token is missing or wrong. Send it as 'Authorization: Bearer TOKEN'");
        }
        checkOrigin(request);
    }

    /** Another site can point its own name at 127.0.0.1, and would then be the origin of our pages. */
    private static void checkHost(HttpServerRequest request) {
        String host = request.getHeader(HttpHeaders.HOST);
        if (host != null && !LOOPBACK.matcher(host).matches()) {
            throw new Rejection(
                    Code.FORBIDDEN,
                    "Without a token, Sluice answers only as localhost or 127.0.0.1. Set sluice.token to use another Host");
        }
    }

    private static void checkOrigin(HttpServerRequest request) {
        if (!isFromOurPagesOrNoPage(request)) {
            throw new Rejection(Code.FORBIDDEN, "A page from another Origin may call Sluice only with its token");
        }
    }

    private static boolean isFromOurPagesOrNoPage(HttpServerRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        if ("same-origin".equals(site)) {
            // The browser's word holds behind a proxy that rewrites Host, too.
            return true;
        }
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (origin != null) {
            return origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader(HttpHeaders.HOST));
        }
        boolean followsLink =
                request.method().equals(HttpMethod.GET) && "document".equals(request.getHeader("Sec-Fetch-Dest"));
        return site == null || followsLink;
    }
}
