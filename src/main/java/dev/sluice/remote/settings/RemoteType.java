package dev.sluice.remote.settings;

import java.util.List;

/** A type of remote, as the registry knows it: how to read its settings, and its URLs if it has any. */
public interface RemoteType {
    /** As the setting {@code type} spells it. */
    String name();

    /** Reads one remote. It asks for every key that it knows, since any other is reported as unknown. */
    RemoteSettings read(String name, SettingsSection section, RemoteLimits limits);

    /** The URL schemes that stand for this type in a command. */
    default List<String> schemes() {
        return List.of();
    }

    /**
     * Reads a URL of one of its schemes.
     *
     * @throws IllegalArgumentException with a message that repeats no secret, if it cannot be used
     */
    default UrlRemote read(UrlRemote.Url url) {
        throw new IllegalArgumentException("a remote of the type " + name() + " has no URL");
    }
}
