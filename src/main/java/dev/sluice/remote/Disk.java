package dev.sluice.remote;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Durability on this machine's disks. */
public final class Disk {
    private Disk() {}

    /** Makes a file's content, or the names in a folder, survive a power loss. */
    public static void sync(Path path) throws IOException {
        try (var channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
