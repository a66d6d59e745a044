package dev.sluice.remote.file;

import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.RemoteSettings;
import dev.sluice.remote.settings.RemoteType;
import dev.sluice.remote.settings.SettingsSection;
import java.nio.file.Path;

/** The type {@code file}. */
public final class FileType implements RemoteType {
    static final String NAME = "file";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public RemoteSettings read(String name, SettingsSection section, RemoteLimits limits) {
        Path root = section.path("path").orElseThrow(() -> section.missing("path", "name the folder"));
        return new FileSettings(name, root, section.bool("writable").orElse(false), limits);
    }
}
