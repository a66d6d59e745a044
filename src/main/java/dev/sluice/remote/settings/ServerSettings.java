package dev.sluice.remote.settings;

import java.util.Optional;

/** The settings of a remote that is reached over HTTP. */
public interface ServerSettings extends RemoteSettings {
    Endpoint endpoint();

    @Override
    default String address() {
        return endpoint().address();
    }

    @Override
    default Place.Tenancy tenancy() {
        return endpoint().tenancy(Optional.empty());
    }

    @Override
    default boolean hasPassword() {
        return endpoint().username().isPresent();
    }
}
