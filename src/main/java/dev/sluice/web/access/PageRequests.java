package dev.sluice.web.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.net.URLEncoder;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells a person who opens a page in a browser from a program, and leads such a person to sign in. */
public final class PageRequests {
    private static final Pattern PAGE = Pattern.compile("/pages(/.*)?", Pattern.DOTALL);

    private PageRequests() {}

    public static boolean isForPage(RoutingContext context) {
        HttpMethod method = context.request().method();
        return (method.equals(HttpMethod.GET) || method.equals(HttpMethod.HEAD))
                && PAGE.matcher(context.normalizedPath()).matches();
    }

    /** Browsers name HTML when they open an address. So does Java's old client for any request, with GIF next. */
    public static boolean wantsHtml(HttpServerRequest request) {
        String accept = request.getHeader(HttpHeaders.ACCEPT);
        return accept != null && accept.startsWith("text/html") && !accept.startsWith("text/html, image/gif");
    }

    /** Redirects to the dashboard, which asks for the token and then leads back. */
    public static void leadToSignIn(RoutingContext context) {
        var _ = context.response()
                .setStatusCode(302)
                .putHeader(
                        HttpHeaders.LOCATION,
                        "/?next=" + URLEncoder.encode(context.request().uri(), UTF_8))
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-store")
                .end();
    }

    /** Behind a proxy that ends TLS, only the proxy and the browser know of it. */
    public static boolean cameByTls(HttpServerRequest request) {
        return request.isSSL()
                || Stream.of("X-Forwarded-Proto", "Referer")
                        .map(request::getHeader)
                        .anyMatch(value -> value != null && value.startsWith("https"));
    }
}
