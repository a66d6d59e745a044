package dev.sluice.remote.http;

import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.settings.SettingsSection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads {@code pass-headers}: the headers of a page's request that go with its calls to a remote. */
final class PassHeaders {
    private static final String KEY = "pass-headers";

    /** These are about one connection, or would have the remote send something other than its whole JSON. */
    private static final Pattern NEVER = Pattern.compile("host|connection|keep-alive|upgrade|te|trailer|expect|range"
            + "|content-length|(transfer|accept)-encoding|proxy-.*|if-.*");

    private PassHeaders() {}

    /** The names, in lower case. */
    static Set<String> read(SettingsSection section, Endpoint endpoint) {
        Set<String> names = Set.copyOf(section.list(KEY, PassHeaders::name).orElse(List.of()));
        if (names.contains("authorization")
                && (endpoint.login().isPresent() || endpoint.headers().containsKey("Authorization"))) {
            section.reject(KEY, "Authorization cannot be passed to a remote that has a login of its own");
        }
        return names;
    }

    private static String name(String text) {
        String name = text.toLowerCase(Locale.ROOT);
        if (!name.matches("[a-z0-9][-\\w.]*")) {
            throw new IllegalArgumentException("takes the whole names of headers, such as [Cookie, Accept-Language]");
        }
        if (NEVER.matcher(name).matches()) {
            throw new IllegalArgumentException(text + " cannot be passed: it would change how the answer is sent");
        }
        return name;
    }
}
