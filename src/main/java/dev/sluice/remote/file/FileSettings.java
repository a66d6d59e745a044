package dev.sluice.remote.file;

import dev.sluice.remote.Remote;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.RemoteSettings;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A folder on this machine.
 *
 * @param root absolute
 * @param writable whether jobs may send files to it; any folder may be read from
 */
public record FileSettings(String name, Path root, boolean writable, RemoteLimits limits) implements RemoteSettings {
    @Override
    public String type() {
        return FileType.NAME;
    }

    @Override
    public String address() {
        return addressOf(root.normalize());
    }

    @Override
    public String realAddress(String path) {
        return realAddressOf(root.resolve(path));
    }

    /** The address that a folder has, or will have once it is made, with links resolved. */
    public static String realAddressOf(Path folder) {
        try {
            return addressOf(folder.toRealPath());
        } catch (IOException _) {
            Path parent = folder.getParent();
            return parent == null ? addressOf(folder) : realAddressOf(parent) + folder.getFileName() + "/";
        }
    }

    private static String addressOf(Path folder) {
        return "file://" + folder + (folder.toString().endsWith("/") ? "" : "/");
    }

    @Override
    public FileSettings withLimits(RemoteLimits limits) {
        return new FileSettings(name, root, writable, limits);
    }

    @Override
    public Remote open(Vertx vertx) {
        return new FileRemote(this);
    }
}
