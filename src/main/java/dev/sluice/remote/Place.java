package dev.sluice.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Where a remote's files end up. One address can lead to several places, since a server may tell them apart by a
 * header, a login or a query. Sluice cannot see whether it does, so it takes two tenants for places that may be
 * different, and that may also be the same.
 *
 * @param address as {@link RemoteSettings#address}
 * @param tenant a fingerprint of whatever else can choose the place; it reveals no secret
 * @param unambiguous whether a record that names the address alone can only be about this place
 */
public record Place(String address, String tenant, boolean unambiguous) {
    /** The length of every {@link #tenant}. */
    public static final int TENANT_LENGTH = 12;

    /** The tenant of a remote that has nothing but its address. */
    public static final String NO_TENANT = fingerprint(List.of());

    /** These say how S3 keeps an object, and not where. */
    private static final Pattern OF_AN_OBJECT =
            Pattern.compile("x-amz-.*|content-.*|cache-control|expires", Pattern.CASE_INSENSITIVE);

    /** The place of one remote, among all that are configured. */
    public static Place of(RemoteSettings remote, Collection<RemoteSettings> all) {
        String tenant = fingerprint(marksOf(remote));
        boolean alone = all.stream()
                .filter(other -> other.address().equals(remote.address()))
                .allMatch(other -> fingerprint(marksOf(other)).equals(tenant));
        boolean plain = remote instanceof S3Settings s3
                ? s3.endpoint().headers().keySet().stream().allMatch(OF_AN_OBJECT.asMatchPredicate())
                : tenant.equals(NO_TENANT);
        boolean named = endpointOf(remote).flatMap(Endpoint::tenant).isPresent();
        return new Place(remote.address(), tenant, alone && (plain || named));
    }

    private static List<String> marksOf(RemoteSettings remote) {
        var marks = new ArrayList<String>();
        Endpoint endpoint = endpointOf(remote).orElse(null);
        if (endpoint == null) {
            return marks;
        }
        if (endpoint.tenant().isPresent()) {
            return List.of("tenant", endpoint.tenant().get());
        }
        endpoint.headers().forEach((name, value) -> {
            // A new password leads to the same account.
            Optional<String> user = endpoint.username().filter(_ -> name.equalsIgnoreCase("Authorization"));
            marks.add(name.toLowerCase(Locale.ROOT) + ":" + user.orElse(value.reveal()));
        });
        Optional.ofNullable(endpoint.url().getRawQuery()).ifPresent(query -> marks.add("?" + query));
        endpoint.tls().client().ifPresent(identity -> marks.add("certificate " + identity.certificate()));
        if (remote instanceof HttpSettings http) {
            http.formField().ifPresent(field -> marks.add("field " + field));
        }
        // On AWS a bucket's name is global. Stores such as Ceph can give each account buckets of its own.
        if (remote instanceof S3Settings s3 && !endpoint.authority().matches(".*\\.amazonaws\\.com(\\.cn)?")) {
            s3.keys()
                    .filter(keys -> keys.sessionToken().isEmpty())
                    .ifPresent(keys -> marks.add("key " + keys.accessKey().reveal()));
        }
        return marks;
    }

    private static Optional<Endpoint> endpointOf(RemoteSettings remote) {
        return switch (remote) {
            case FileSettings _ -> Optional.empty();
            case HttpSettings http -> Optional.of(http.endpoint());
            case WebDavSettings webDav -> Optional.of(webDav.endpoint());
            case S3Settings s3 -> Optional.of(s3.endpoint());
        };
    }

    private static String fingerprint(List<String> marks) {
        return Digests.sha256Hex(String.join("\n", marks).getBytes(UTF_8)).substring(0, TENANT_LENGTH);
    }
}
