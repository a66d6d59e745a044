package dev.sluice.remote.http;

import dev.sluice.remote.Remote;
import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.settings.Place;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.Secret;
import dev.sluice.remote.settings.ServerSettings;
import io.vertx.core.Vertx;
import java.util.Optional;

/**
 * A server that takes files by PUT or POST.
 *
 * @param formField if present, each file is POSTed to the URL itself, as this field of a multipart form
 * @param webhookSecret signs webhooks: {@code whsec_} and a key in Base64, or any other text as the key itself
 */
public record HttpSettings(
        String name,
        Endpoint endpoint,
        Method method,
        Optional<String> formField,
        Optional<Secret> webhookSecret,
        RemoteLimits limits)
        implements ServerSettings {

    public enum Method {
        PUT,
        POST
    }

    /** A remote that takes a PUT for each file, below this endpoint. */
    public static HttpSettings of(String name, Endpoint endpoint, RemoteLimits limits) {
        return new HttpSettings(name, endpoint, Method.PUT, Optional.empty(), Optional.empty(), limits);
    }

    @Override
    public String type() {
        return HttpType.TYPE.name();
    }

    @Override
    public Place.Tenancy tenancy() {
        return endpoint.tenancy(formField.map(field -> "field " + field));
    }

    @Override
    public HttpSettings withLimits(RemoteLimits limits) {
        return new HttpSettings(name, endpoint, method, formField, webhookSecret, limits);
    }

    @Override
    public Remote open(Vertx vertx) {
        return new HttpRemote(vertx, this);
    }
}
