package dev.sluice.remote.webdav;

import dev.sluice.remote.Remote;
import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.ServerSettings;
import io.vertx.core.Vertx;

/**
 * A folder on a WebDAV server.
 *
 * @param chunkSize on Nextcloud, a file of more bytes than this goes in chunks; zero for never
 */
public record WebDavSettings(String name, Endpoint endpoint, long chunkSize, RemoteLimits limits)
        implements ServerSettings {

    /** For a remote that states none. It is below what the usual proxies take in one request. */
    public static final long DEFAULT_CHUNK_SIZE = 32L << 20;

    /** The smallest chunk that Nextcloud takes, but for the last. */
    public static final long MIN_CHUNK_SIZE = 5L << 20;

    public static final long MAX_CHUNK_SIZE = 5L << 30;

    public WebDavSettings(String name, Endpoint endpoint, RemoteLimits limits) {
        this(name, endpoint, DEFAULT_CHUNK_SIZE, limits);
    }

    @Override
    public String type() {
        return WebDavType.TYPE.name();
    }

    @Override
    public WebDavSettings withLimits(RemoteLimits limits) {
        return new WebDavSettings(name, endpoint, chunkSize, limits);
    }

    @Override
    public Remote open(Vertx vertx) {
        return new WebDavRemote(vertx, this);
    }
}
