package dev.sluice.remote.settings;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A source or a destination that is given as a URL, in place of a remote in the settings.
 *
 * @param path below the remote's root, with no slash at either end
 * @param warnings what works, but may not be meant
 */
public record UrlRemote(RemoteSettings settings, String path, List<String> warnings) {
    /** The name that such a destination has in locations. */
    public static final String NAME = "destination";

    /** The key in {@link Url#env} of a PEM file of the authorities to trust. No variable can have this name. */
    public static final String CA_CERTIFICATE = "--ca-certificate";

    /** Whether an argument is written as a URL, of whatever scheme. */
    public static boolean isUrl(String argument) {
        return argument.matches("(?s)[A-Za-z][A-Za-z0-9+.-]*://.*");
    }

    /**
     * A URL, and what the command gives with it.
     *
     * @param name for the remote
     * @param scheme in small letters
     * @param rest what follows {@code ://}
     * @param headers each as {@code Name: value}
     * @param env the variables, among which {@link Proxies#VARIABLE} has the proxy, wherever that was given
     */
    public record Url(
            String name,
            String scheme,
            String rest,
            List<String> headers,
            Optional<String> tenant,
            RemoteLimits limits,
            Map<String, String> env) {
        /** Adds the headers, the authorities, the proxy and the tenant. */
        public Endpoint applyTo(Endpoint endpoint) {
            for (String header : headers) {
                String[] parts = header.split(":", 2);
                if (parts.length < 2) {
                    throw new IllegalArgumentException("write a header as 'Name: value'");
                }
                endpoint = endpoint.withHeader(parts[0].strip(), parts[1]);
            }
            String authorities = env.get(CA_CERTIFICATE);
            if (authorities != null) {
                endpoint = endpoint.withTls(new Endpoint.Tls(Optional.of(Path.of(authorities)), Optional.empty()));
            }
            return endpoint.withTenant(tenant).withProxies(Proxies.parse(env.getOrDefault(Proxies.VARIABLE, ""), env));
        }
    }
}
