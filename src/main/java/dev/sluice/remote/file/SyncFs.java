package dev.sluice.remote.file;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Linux's syncfs(2), which writes out a whole file system. While this is open, that cannot be unmounted. */
final class SyncFs implements SharedSync.FileSystem {
    /** Since 5.8, the call reports every write that has failed after its descriptor was opened. */
    private static final Pattern RELIABLE_KERNEL = Pattern.compile("^(5\\.([89]|\\d\\d)|[6-9]\\.|\\d\\d)");

    /** On others, such as FUSE mounts, it may promise less than a sync of each file. */
    private static final Set<String> RELIABLE_TYPES = Set.of("ext4", "xfs", "btrfs");

    private final MethodHandle syncfs = link("syncfs", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
    private final MethodHandle closedir = link("closedir", FunctionDescriptor.of(JAVA_INT, ADDRESS));
    private final MemorySegment directory;
    private final int descriptor;
    private final Object device;

    private SyncFs(Path folder) throws Throwable {
        device = deviceOf(folder);
        MethodHandle dirfd = link("dirfd", FunctionDescriptor.of(JAVA_INT, ADDRESS));
        try (var arena = Arena.ofConfined()) {
            directory = (MemorySegment) link("opendir", FunctionDescriptor.of(ADDRESS, ADDRESS))
                    .invokeExact(arena.allocateFrom(folder.toString()));
        }
        if (directory.address() == 0) {
            throw new IOException("the folder cannot be opened");
        }
        descriptor = (int) dirfd.invokeExact(directory);
    }

    /** The file system of a folder; empty where the call cannot be made or relied on. */
    static Optional<SharedSync.FileSystem> open(Path folder) {
        try {
            return isReliableFor(folder) ? Optional.of(new SyncFs(folder)) : Optional.empty();
        } catch (Throwable unavailable) {
            return Optional.empty();
        }
    }

    static boolean isReliableFor(Path folder) throws IOException {
        return System.getProperty("os.name").equals("Linux")
                && RELIABLE_KERNEL.matcher(System.getProperty("os.version")).find()
                && RELIABLE_TYPES.contains(Files.getFileStore(folder).type());
    }

    @Override
    public boolean holds(Path file) throws IOException {
        return device.equals(deviceOf(file));
    }

    @Override
    public boolean sync() {
        try {
            return (int) syncfs.invokeExact(descriptor) == 0;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    @Override
    public void close() {
        try {
            var _ = (int) closedir.invokeExact(directory);
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    private static Object deviceOf(Path path) throws IOException {
        return Files.getAttribute(path, "unix:dev");
    }

    @SuppressWarnings("restricted") // The launcher allows native access.
    private static MethodHandle link(String name, FunctionDescriptor signature) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
    }
}
