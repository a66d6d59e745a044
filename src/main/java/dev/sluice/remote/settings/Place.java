package dev.sluice.remote.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.remote.Digests;
import java.util.Collection;
import java.util.List;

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
    public static final int TENANT_LENGTH = 12;

    /**
     * What a remote's settings have, beside the address, by which a server may tell its users apart.
     *
     * @param marks may be secret
     * @param certain whether they are known not to have changed the place since a record that names no tenant was made
     */
    public record Tenancy(List<String> marks, boolean certain) {}

    /** The place of one remote, among all that are configured. */
    public static Place of(RemoteSettings remote, Collection<RemoteSettings> all) {
        Tenancy own = remote.tenancy();
        boolean alone = all.stream()
                .filter(other -> other.address().equals(remote.address()))
                .allMatch(other -> other.tenancy().marks().equals(own.marks()));
        return new Place(remote.address(), fingerprint(own.marks()), alone && own.certain());
    }

    private static String fingerprint(List<String> marks) {
        return Digests.sha256Hex(String.join("\n", marks).getBytes(UTF_8)).substring(0, TENANT_LENGTH);
    }
}
