package dev.sluice.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.remote.Digests;
import dev.sluice.remote.settings.Secret;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One token, and the sessions that stand in for it in a browser. A session is its own end, signed with the
 * token, so it is good on every node and after a restart, and a new token ends them all.
 *
 * <p>A page runs in a sandbox, so the browser takes its links for another site's, and leaves the session's cookie out.
 * A page session is a second cookie that does go with links, and opens pages and nothing else.
 */
public record Token(Secret secret, InstantSource clock) {
    public static final Duration SESSION = Duration.ofHours(12);

    private static final String COOKIE = "sluice-session";
    private static final String PAGE_COOKIE = "sluice-pages";
    private static final String BEARER = "Bearer ";
    private static final Pattern SIGNED = Pattern.compile("(\\d{1,12})\\.[\\w-]+");

    /** Whether a request carries the token itself. */
    public boolean isIn(HttpServerRequest request) {
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return false;
        }
        return same(header.substring(BEARER.length()).strip(), secret.reveal().strip());
    }

    public Cookie startSession() {
        return cookie(COOKIE, signed(COOKIE, clock.instant().plus(SESSION).getEpochSecond()), SESSION);
    }

    /** One that ends with the session in a request, if that has one. */
    public Optional<Cookie> startPageSession(HttpServerRequest request) {
        return endOf(COOKIE, request)
                .map(end -> cookie(
                        PAGE_COOKIE,
                        signed(PAGE_COOKIE, end),
                        Duration.ofSeconds(end - clock.instant().getEpochSecond())));
    }

    /** The cookies that make a browser forget both sessions. */
    public static List<Cookie> endSessions() {
        return List.of(cookie(COOKIE, "", Duration.ZERO), cookie(PAGE_COOKIE, "", Duration.ZERO));
    }

    /** Whether a {@code name=value} of a Cookie header is Sluice's own. */
    public static boolean isSessionCookie(String pair) {
        String name = pair.split("=", 2)[0].strip();
        return name.equals(COOKIE) || name.equals(PAGE_COOKIE);
    }

    /** Whether a request comes from a browser that is signed in. */
    public boolean hasSessionIn(HttpServerRequest request) {
        Cookie cookie = request.getCookie(COOKIE);
        return cookie != null && isSession(cookie.getValue());
    }

    boolean hasPageSessionIn(HttpServerRequest request) {
        return endOf(PAGE_COOKIE, request).isPresent();
    }

    public boolean isSession(String text) {
        return endOf(COOKIE, text).isPresent();
    }

    private Optional<Long> endOf(String name, HttpServerRequest request) {
        return Optional.ofNullable(request.getCookie(name)).flatMap(cookie -> endOf(name, cookie.getValue()));
    }

    /** In seconds since 1970, if the text is a session of this kind that still lasts. */
    private Optional<Long> endOf(String name, String text) {
        Matcher session = SIGNED.matcher(text);
        if (!session.matches()) {
            return Optional.empty();
        }
        return Optional.of(Long.parseLong(session.group(1)))
                .filter(end -> same(text, signed(name, end)) && clock.instant().getEpochSecond() < end);
    }

    private String signed(String name, long end) {
        byte[] signature = Digests.hmac(secret.reveal().getBytes(UTF_8)).doFinal((name + " " + end).getBytes(UTF_8));
        return end + "." + Base64.getUrlEncoder().withoutPadding().encodeToString(signature);
    }

    private static Cookie cookie(String name, String value, Duration life) {
        boolean forPages = name.equals(PAGE_COOKIE);
        return Cookie.cookie(name, value)
                .setPath(forPages ? "/pages" : "/")
                .setMaxAge(life.toSeconds())
                .setHttpOnly(true)
                .setSameSite(forPages ? CookieSameSite.LAX : CookieSameSite.STRICT);
    }

    /** Takes a time that depends only on the length of what was offered. */
    private static boolean same(String offered, String right) {
        return MessageDigest.isEqual(offered.getBytes(UTF_8), right.getBytes(UTF_8));
    }
}
