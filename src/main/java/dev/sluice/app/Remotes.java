package dev.sluice.app;

import dev.sluice.remote.FileSettings;
import dev.sluice.remote.HttpSettings;
import dev.sluice.remote.Remote;
import dev.sluice.remote.RemoteSettings;
import dev.sluice.remote.S3Settings;
import dev.sluice.remote.WebDavSettings;
import dev.sluice.remote.file.FileRemote;
import dev.sluice.remote.http.HttpRemote;
import dev.sluice.remote.s3.S3Remote;
import dev.sluice.remote.webdav.WebDavRemote;
import io.vertx.core.Vertx;

/** Knows which class serves each type of remote. */
public final class Remotes {
    private Remotes() {}

    /** Makes a remote, without a request. Close it, with no call running, before closing Vert.x. */
    public static Remote open(Vertx vertx, RemoteSettings settings) {
        return switch (settings) {
            case FileSettings file -> new FileRemote(file);
            case HttpSettings http -> new HttpRemote(vertx, http);
            case WebDavSettings webDav -> new WebDavRemote(vertx, webDav);
            case S3Settings s3 -> new S3Remote(vertx, s3);
        };
    }
}
