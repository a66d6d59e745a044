package dev.sluice.remote.file;

import dev.sluice.remote.Remote;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.RemoteSettings;
import dev.sluice.remote.settings.RemoteType;
import dev.sluice.remote.settings.SettingsSection;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/**
 * A folder on this machine.
 *
 * @param root absolute
 * @param writable whether jobs may send files to it; any folder may be read from
 */
public record FileSettings(String name, Path root, boolean writable, RemoteLimits limits) implements RemoteSettings {
    public static final RemoteType TYPE = new RemoteType("file", FileSettings::read, Map.of());

    private static FileSettings read(String name, SettingsSection section, RemoteLimits limits) {
        Path root = section.path("path").orElseThrow(() -> section.missing("path", "name the folder"));
        return new FileSettings(name, root, section.bool("writable").orElse(false), limits);
    }

    @Override
    public String type() {
        return TYPE.name();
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
