package dev.sluice.web;

import dev.sluice.app.settings.Settings;
import dev.sluice.engine.caller.Caller;
import dev.sluice.engine.caller.Credential;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import dev.sluice.web.access.AuditLog;
import dev.sluice.web.access.CallerRoutes;
import dev.sluice.web.access.PageRequests;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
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

    private static final String BEARER = Access.class.getName();

    private final AuditLog audit = new AuditLog();
    private final Map<RoutingContext, Runnable> streams = new ConcurrentHashMap<>();

    /** Empty if the service asks for no token. */
    private volatile List<Bearer> bearers = List.of();

    /** A token, and who has it. */
    public record Bearer(Token token, Caller caller) {}

    Access(Settings settings) {
        use(settings.credentials());
    }

    /** Who a request comes from, for a route behind {@link #ORDER} that is not public. */
    public static Caller callerOf(RoutingContext context) {
        return Objects.<Caller>requireNonNull(context.get(Caller.class.getName()));
    }

    public boolean asksForToken() {
        return !bearers.isEmpty();
    }

    /** The operator's. */
    public Optional<Token> token() {
        return bearers.stream()
                .filter(bearer -> bearer.caller.isOperator())
                .map(Bearer::token)
                .findFirst();
    }

    /** Whose token a request carries. */
    public Optional<Bearer> byToken(HttpServerRequest request) {
        return bearers.stream().filter(bearer -> bearer.token.isIn(request)).findFirst();
    }

    /** Whose session a request carries.  */
    public Optional<Bearer> bySession(HttpServerRequest request) {
        return bearers.stream()
                .filter(bearer -> bearer.token.hasSessionIn(request))
                .findFirst();
    }

    /** Has an answer that could go on for ever ended, on any thread, once the token that it was let in with is withdrawn. */
    public void whenWithdrawn(RoutingContext context, Runnable end) {
        streams.put(context, end);
        context.addEndHandler(_ -> streams.remove(context));
        if (isWithdrawn(context)) {
            end.run();
        }
    }

    /** Takes these tokens from now on, and no others. */
    public final void use(List<Credential> credentials) {
        bearers = credentials.stream()
                .map(it -> new Bearer(new Token(it.token(), InstantSource.system()), it.caller()))
                .toList();
        streams.forEach((context, end) -> {
            if (isWithdrawn(context)) {
                end.run();
            }
        });
    }

    void install(@Observes Router router) {
        router.route().order(ORDER).handler(this::check);
    }

    private boolean isWithdrawn(RoutingContext context) {
        Bearer then = context.get(BEARER);
        return asksForToken()
                && (then == null
                        || bearers.stream()
                                .noneMatch(now -> now.token.secret().equals(then.token.secret())
                                        && Objects.equals(now.caller.name(), then.caller.name())));
    }

    private void check(RoutingContext context) {
        HttpServerRequest request = context.request();
        if (!asksForToken()) {
            checkHost(request);
            checkOrigin(request);
            context.put(Caller.class.getName(), Caller.OPERATOR);
        } else if (!PUBLIC.matcher(request.path()).matches()) {
            Bearer bearer = byToken(request).or(() -> signedIn(context)).orElse(null);
            if (bearer == null) {
                refuse(context);
                return;
            }
            context.put(BEARER, bearer).put(Caller.class.getName(), bearer.caller);
            audit.watch(context, bearer.caller);
            if (!bearer.caller.isOperator()
                    && !CallerRoutes.isOpen(request.method().name(), context.normalizedPath())) {
                throw new Rejection(Code.FORBIDDEN, "Only the operator's token (sluice.token) may do this");
            }
        }
        context.next();
    }

    private Optional<Bearer> signedIn(RoutingContext context) {
        HttpServerRequest request = context.request();
        Optional<Bearer> bearer = bySession(request);
        if (PageRequests.isForPage(context)) {
            bearer = bearer.or(() -> bearers.stream()
                    .filter(it -> it.token.hasPageSessionIn(request))
                    .findFirst());
        }
        bearer.ifPresent(_ -> checkOrigin(request));
        return bearer;
    }

    private static void refuse(RoutingContext context) {
        if (!PageRequests.isForPage(context) || !PageRequests.wantsHtml(context.request())) {
            throw new Rejection(
                    Code.UNAUTHORIZED, "The token is missing or wrong. Send it as 'Authorization: Bearer TOKEN'");
        }
        PageRequests.leadToSignIn(context);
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
