package dev.sluice.remote;

/** What the operator configured for one remote. No {@code toString} of these shows a secret. */
public sealed interface RemoteSettings permits FileSettings, HttpSettings, WebDavSettings, S3Settings {
    /** The name that locations use. */
    String name();

    /** The type as the settings file spells it: {@code file}, {@code http}, {@code webdav} or {@code s3}. */
    String type();

    /**
     * Names the place itself, without secrets, and ends in a slash. The address followed by a path is the same text for
     * any two remotes that store that path in the same place.
     */
    String address();

    /** How hard the remote may be worked. */
    RemoteLimits limits();
}
