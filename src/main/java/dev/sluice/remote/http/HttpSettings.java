package dev.sluice.remote.http;

import dev.sluice.remote.Remote;
import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.settings.EndpointSettings;
import dev.sluice.remote.settings.Place;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.RemoteSettings;
import dev.sluice.remote.settings.RemoteType;
import dev.sluice.remote.settings.Secret;
import dev.sluice.remote.settings.ServerSettings;
import dev.sluice.remote.settings.SettingsSection;
import dev.sluice.remote.settings.UrlRemote;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A server that takes files by PUT or POST.
 *
 * @param form if present, each file is POSTed to the URL itself in it
 * @param webhookSecret signs webhooks: {@code whsec_} and a key in Base64, or any other text as the key itself
 * @param passHeaders in lower case, the headers of a page's request that go with its calls
 */
public record HttpSettings(
        String name,
        Endpoint endpoint,
        Method method,
        Optional<Form> form,
        ReplyRules replies,
        Optional<Secret> webhookSecret,
        Set<String> passHeaders,
        RemoteLimits limits)
        implements ServerSettings {

    public static final RemoteType TYPE = new RemoteType(
            "http", HttpSettings::read, Map.of("http", HttpSettings::readUrl, "https", HttpSettings::readUrl));

    public enum Method {
        PUT,
        POST
    }

    /** A remote that takes a PUT for each file, below this endpoint. */
    public static HttpSettings of(String name, Endpoint endpoint, RemoteLimits limits) {
        return new HttpSettings(
                name, endpoint, Method.PUT, Optional.empty(), ReplyRules.USUAL, Optional.empty(), Set.of(), limits);
    }

    @Override
    public String type() {
        return TYPE.name();
    }

    @Override
    public Place.Tenancy tenancy() {
        return endpoint.tenancy(form.map(Form::tenancyMark));
    }

    @Override
    public HttpSettings withLimits(RemoteLimits limits) {
        return new HttpSettings(name, endpoint, method, form, replies, webhookSecret, passHeaders, limits);
    }

    @Override
    public Remote open(Vertx vertx) {
        return new HttpRemote(vertx, this);
    }

    private static UrlRemote readUrl(UrlRemote.Url url) {
        Endpoint endpoint = url.applyTo(Endpoint.of(url.scheme() + "://" + url.rest()));
        return new UrlRemote(of(url.name(), endpoint, url.limits()), "", List.of());
    }

    private static RemoteSettings read(String name, SettingsSection section, RemoteLimits limits) {
        Endpoint endpoint = EndpointSettings.read(section);
        Optional<Form> form = Form.read(section);
        Method method = section.value("method", text -> switch (text.toUpperCase(Locale.ROOT)) {
                    case "PUT" -> Method.PUT;
                    case "POST" -> Method.POST;
                    default -> throw new IllegalArgumentException("'" + text + "' is neither PUT nor POST");
                })
                .orElse(form.isPresent() ? Method.POST : Method.PUT);
        if (form.isPresent() && method != Method.POST) {
            section.reject("form-field", "a form needs the method POST");
        }
        if (form.isPresent() && endpoint.headers().containsKey("Content-Type")) {
            section.reject("form-field", "a form has a Content-Type of its own; leave that header out");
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
        return new HttpSettings(
                name,
                endpoint,
                method,
                form,
                ReplyRules.read(section),
                webhookSecret,
                PassHeaders.read(section, endpoint),
                limits);
    }
}
