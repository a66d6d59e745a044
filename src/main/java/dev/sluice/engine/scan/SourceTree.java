package dev.sluice.engine.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.engine.job.FileState;
import dev.sluice.engine.job.Keys;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Entry;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Where to look for a job's files, and which to take.
 *
 * @param address the {@linkplain RemoteSettings#realAddress real address} of {@code from}
 * @param ownFolders the real addresses of folders that Sluice writes to, which a scan must not enter
 */
public record SourceTree(Location from, Capability.Browse remote, Filter filter, String address, Set<String> ownFolders)
        implements Entry.Selection {
    /** This tree without one more folder. */
    public SourceTree without(String folder) {
        var own = new HashSet<>(ownFolders);
        own.add(folder);
        return new SourceTree(from, remote, filter, address, own);
    }

    @Override
    public boolean takes(String key) {
        return filter.takes(key);
    }

    @Override
    public boolean enters(String folder) {
        return !ownFolders.contains(address + folder + "/") && filter.enters(folder);
    }

    /** What tells the root from any other folder or file; empty if it cannot be looked at. */
    Optional<Object> identity() {
        try {
            return remote.identify(from.path());
        } catch (FailureException _) {
            return Optional.empty();
        }
    }

    /** What an entry is to the job; nothing if it is a single file that the filter does not take. */
    Optional<NewFile> toFile(Entry entry) {
        return switch (entry) {
            case Entry.File(String key, long size, long modified)
            when key.isEmpty() ->
                Optional.<NewFile>of(new NewFile.Listed(from.name(), size, modified, from))
                        .filter(_ -> takes(from.name()));
            case Entry.File(String key, long size, long modified) ->
                Keys.violation(key)
                        .flatMap(violation -> unsendable(key, FileState.FAILED, "Its key " + violation))
                        .or(() -> Optional.of(new NewFile.Scanned(key, size, modified)));
            case Entry.Skipped(String key, String reason) -> unsendable(key, FileState.SKIPPED, reason);
            case Entry.Failed(String key, String reason) -> unsendable(key, FileState.FAILED, reason);
        };
    }

    /** Lists something under a key that can be stored, even if its own is too long. */
    private static Optional<NewFile> unsendable(String key, FileState state, String reason) {
        byte[] bytes = key.getBytes(UTF_8);
        String stored = bytes.length > Keys.MAX_BYTES ? Keys.abbreviate(key) + UUID.nameUUIDFromBytes(bytes) : key;
        return Optional.of(new NewFile.Unsendable(stored, state, reason));
    }
}
