package dev.sluice.remote.settings;

import java.util.Map;
import java.util.function.Function;

/**
 * A type of remote, as the registry knows it.
 *
 * @param name as the setting {@code type} spells it
 * @param schemes by URL scheme, what reads such a URL in a command. It throws {@link IllegalArgumentException}, with a
 *     message that repeats no secret, if the URL cannot be used
 */
public record RemoteType(
        String name, SettingsReader settings, Map<String, Function<UrlRemote.Url, UrlRemote>> schemes) {
    public interface SettingsReader {
        /** Reads one remote. It asks for every key that it knows, since any other is reported as unknown. */
        RemoteSettings read(String name, SettingsSection section, RemoteLimits limits);
    }
}
