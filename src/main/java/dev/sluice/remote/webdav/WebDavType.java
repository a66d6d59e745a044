package dev.sluice.remote.webdav;

import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.settings.EndpointSettings;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.RemoteSettings;
import dev.sluice.remote.settings.RemoteType;
import dev.sluice.remote.settings.SettingsSection;
import dev.sluice.remote.settings.Units;
import dev.sluice.remote.settings.UrlRemote;
import java.util.Map;

/** The type {@code webdav}. */
public final class WebDavType {
    public static final RemoteType TYPE =
            new RemoteType("webdav", WebDavType::read, Map.of("dav", WebDavType::readUrl, "davs", WebDavType::readUrl));

    private WebDavType() {}

    private static UrlRemote readUrl(UrlRemote.Url url) {
        Endpoint endpoint = url.applyTo(Endpoint.of(url.scheme().replace("dav", "http") + "://" + url.rest()));
        return new UrlRemote(new WebDavSettings(UrlRemote.NAME, endpoint, url.limits()));
    }

    private static RemoteSettings read(String name, SettingsSection section, RemoteLimits limits) {
        Endpoint endpoint = EndpointSettings.read(section);
        long size = section.value("chunk-size", Units::size).orElse(WebDavSettings.DEFAULT_CHUNK_SIZE);
        if (size != 0 && (size < WebDavSettings.MIN_CHUNK_SIZE || size > WebDavSettings.MAX_CHUNK_SIZE)) {
            throw section.bad("chunk-size", "must be from 5M to 5G, or 0 to send each file whole");
        }
        return new WebDavSettings(name, endpoint, size, limits);
    }
}
