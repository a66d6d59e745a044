package dev.sluice.remote;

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
        return "file";
    }

    @Override
    public String address() {
        String folder = root.normalize().toString();
        return "file://" + folder + (folder.endsWith("/") ? "" : "/");
    }
}
