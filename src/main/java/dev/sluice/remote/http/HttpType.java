package dev.sluice.remote.http;

import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.settings.EndpointSettings;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.RemoteSettings;
import dev.sluice.remote.settings.RemoteType;
import dev.sluice.remote.settings.Secret;
import dev.sluice.remote.settings.SettingsSection;
import dev.sluice.remote.settings.UrlRemote;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The type {@code http}. */
public final class HttpType {
    public static final RemoteType TYPE =
            new RemoteType("http", HttpType::read, Map.of("http", HttpType::readUrl, "https", HttpType::readUrl));

    private HttpType() {}

    private static UrlRemote readUrl(UrlRemote.Url url) {
        Endpoint endpoint = url.applyTo(Endpoint.of(url.scheme() + "://" + url.rest()));
        return new UrlRemote(HttpSettings.of(UrlRemote.NAME, endpoint, url.limits()));
    }

    private static RemoteSettings read(String name, SettingsSection section, RemoteLimits limits) {
        Endpoint endpoint = EndpointSettings.read(section);
        Optional<String> formField = section.text("form-field");
        HttpSettings.Method method = section.value("method", text -> switch (text.toUpperCase(Locale.ROOT)) {
                    case "PUT" -> HttpSettings.Method.PUT;
                    case "POST" -> HttpSettings.Method.POST;
                    default -> throw new IllegalArgumentException("'" + text + "' is neither PUT nor POST");
                })
                .orElse(formField.isPresent() ? HttpSettings.Method.POST : HttpSettings.Method.PUT);
        if (formField.isPresent() && method != HttpSettings.Method.POST) {
            throw section.bad("form-field", "a form needs the method POST");
        }
        if (formField.isPresent() && endpoint.headers().containsKey("Content-Type")) {
            throw section.bad("form-field", "a form has a Content-Type of its own; leave that header out");
        }
        Optional<Secret> webhookSecret = section.value("webhook-secret", text -> {
            var secret = new Secret(text);
            var _ = new WebhookKey(secret);
            return secret;
        });
        if (webhookSecret.isPresent() && !WebhookKey.isStandard(webhookSecret.get())) {
            section.warn(
                    "webhook-secret",
                    "without the prefix whsec_ its text is the key, which the Standard Webhooks libraries would decode"
                            + " as Base64 and fail to verify; give them whsec_ and the Base64 of this secret");
        }
        return new HttpSettings(name, endpoint, method, formField, webhookSecret, limits);
    }
}
