package dev.sluice.remote;

/** A folder on a WebDAV server. */
public record WebDavSettings(String name, Endpoint endpoint, RemoteLimits limits) implements RemoteSettings {
    @Override
    public String type() {
        return "webdav";
    }

    @Override
    public String address() {
        return endpoint.address();
    }
}
