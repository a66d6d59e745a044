package dev.sluice.app;

import dev.sluice.remote.Endpoint;
import dev.sluice.remote.HttpSettings;
import dev.sluice.remote.RemoteLimits;
import dev.sluice.remote.RemoteSettings;
import dev.sluice.remote.S3Settings;
import dev.sluice.remote.Secret;
import dev.sluice.remote.WebDavSettings;
import dev.sluice.remote.s3.AwsConfig;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * A destination that is given as a URL, in place of a remote in the settings.
 *
 * @param path below the remote's root, with no slash at either end; empty unless the URL is s3://
 * @param warnings what works, but may not be meant
 */
public record UrlRemote(RemoteSettings settings, String path, List<String> warnings) {
    /** The name that such a remote has in locations. */
    public static final String NAME = "destination";

    private static final Pattern URL = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*://.*", Pattern.DOTALL);

    /** Whether a destination is written as a URL, of whatever scheme. */
    public static boolean isUrl(String destination) {
        return URL.matcher(destination).matches();
    }

    /**
     * Reads {@code s3://bucket/prefix}, {@code http(s)://} or {@code dav(s)://}.
     *
     * @param headers each as {@code Name: value}
     * @param tenant empty to tell it from the login and the headers
     * @param env for the AWS variables
     * @throws SettingsException if something is wrong; the message repeats neither the URL nor a header's value
     */
    public static UrlRemote parse(
            String url, List<String> headers, Optional<String> tenant, RemoteLimits limits, Map<String, String> env) {
        String[] parts = url.split("://", 2);
        UnaryOperator<Endpoint> complete = endpoint -> with(headers, endpoint.withTenant(tenant));
        String scheme = parts.length == 2 ? parts[0].toLowerCase(Locale.ROOT) : "";
        try {
            return switch (scheme) {
                case "s3" -> s3(parts[1], complete, limits, new AwsConfig(env));
                case "http", "https" ->
                    new UrlRemote(HttpSettings.of(NAME, complete.apply(Endpoint.of(url)), limits), "", List.of());
                case "dav", "davs" -> {
                    Endpoint endpoint = Endpoint.of(scheme.replace("dav", "http") + "://" + parts[1]);
                    yield new UrlRemote(new WebDavSettings(NAME, complete.apply(endpoint), limits), "", List.of());
                }
                default -> throw new IllegalArgumentException("a URL must start with s3://, http(s):// or dav(s)://");
            };
        } catch (IllegalArgumentException e) {
            throw new SettingsException("The destination cannot be used: " + e.getMessage());
        }
    }

    /** As with the AWS CLI, the prefix is taken as it is written, and is not percent-decoded. */
    private static UrlRemote s3(String rest, UnaryOperator<Endpoint> complete, RemoteLimits limits, AwsConfig aws) {
        String[] parts = rest.split("/", 2);
        Optional<S3Settings.Keys> keys = keys(aws);
        var bucket = BucketLocation.ofUrl(parts[0], keys.isPresent(), aws);
        Endpoint endpoint = bucket.endpoint()
                .withTls(new Endpoint.Tls(
                        aws.variable("AWS_CA_BUNDLE").map(file -> Path.of(file).toAbsolutePath()), Optional.empty()));
        return new UrlRemote(
                new S3Settings(NAME, complete.apply(endpoint), bucket.region(), keys, S3Settings.Parts.DEFAULT, limits),
                parts.length == 2 ? parts[1].replaceAll("^/+|/+$", "") : "",
                bucket.warnings());
    }

    private static Optional<S3Settings.Keys> keys(AwsConfig aws) {
        Optional<Secret> access = aws.variable("AWS_ACCESS_KEY_ID").map(Secret::new);
        Optional<Secret> secret = aws.variable("AWS_SECRET_ACCESS_KEY").map(Secret::new);
        if (access.isPresent() != secret.isPresent()) {
            throw new IllegalArgumentException("set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither");
        }
        return access.map(it -> new S3Settings.Keys(
                it, secret.orElseThrow(), aws.variable("AWS_SESSION_TOKEN").map(Secret::new)));
    }

    private static Endpoint with(List<String> headers, Endpoint endpoint) {
        for (String header : headers) {
            String[] parts = header.split(":", 2);
            if (parts.length < 2) {
                throw new IllegalArgumentException("write a header as 'Name: value'");
            }
            endpoint = endpoint.withHeader(parts[0].strip(), parts[1]);
        }
        return endpoint;
    }
}
