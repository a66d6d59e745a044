package dev.sluice.engine.scan;

import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Source;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Reads and lists locations, on whichever remotes can do so.
 *
 * @param ownFolders the {@linkplain RemoteSettings#realAddress real addresses} of folders that no scan may enter
 */
public record Sources(Map<String, Remote> remotes, Set<String> ownFolders) {
    public static boolean isSource(Remote remote) {
        return remote.as(Capability.Read.class).isPresent()
                && remote.as(Capability.Browse.class).isPresent();
    }

    public static FailureException missing() {
        return new FailureException(
                new Failure.Permanent("The source cannot be read: it does not exist", Failure.Symptom.UNREADABLE));
    }

    /** As {@link Capability.Read#open}. */
    public Optional<Source> open(String remote, String path) throws FailureException {
        return require(remote, Capability.Read.class).open(path);
    }

    /** Looks at a file that a caller named, and rejects it unless it can be sent. */
    public NewFile.Listed listed(String key, Location source) {
        try {
            Source file = open(source.remote(), source.path())
                    .orElseThrow(() -> rejection(Code.SOURCE_NOT_FOUND, source, missing()));
            return new NewFile.Listed(key, file.size(), file.modified(), source);
        } catch (FailureException e) {
            throw rejection(Code.INVALID_LOCATION, source, e);
        }
    }

    /** Where to scan for a job, or a rejection if that cannot be done. */
    public SourceTree tree(Location from, Location to, Filter filter) {
        try {
            Capability.Browse remote = require(from.remote(), Capability.Browse.class);
            if (remote.identify(from.path()).isEmpty()) {
                throw rejection(Code.SOURCE_NOT_FOUND, from, missing());
            }
            var whole = new SourceTree(from, remote, filter, addressOf(from).orElseThrow(), ownFolders);
            SourceTree tree = addressOf(to).map(whole::without).orElse(whole);
            if (tree.ownFolders().contains(tree.address())) {
                throw new Rejection(
                        Code.INVALID_LOCATION, "The source is the job's own destination, or Sluice's data folder");
            }
            return tree;
        } catch (FailureException e) {
            throw rejection(Code.INVALID_LOCATION, from, e);
        }
    }

    /** What there is at a location. One that cannot be listed at all counts as present. */
    public Capability.Browse.Presence presence(Location location) {
        return find(location.remote(), Capability.Browse.class)
                .map(remote -> remote.presence(location.path()))
                .orElse(Capability.Browse.Presence.PRESENT);
    }

    private Optional<String> addressOf(Location location) {
        return Optional.ofNullable(remotes.get(location.remote()))
                .map(remote -> remote.settings().realAddress(location.path()));
    }

    private <C extends Capability> Optional<C> find(String name, Class<C> capability) {
        return Optional.ofNullable(remotes.get(name)).flatMap(remote -> remote.as(capability));
    }

    private <C extends Capability> C require(String name, Class<C> capability) throws FailureException {
        return find(name, capability)
                .orElseThrow(() -> new FailureException(new Failure.Permanent(
                        "The source cannot be read: '" + name + "' is not a file remote", Failure.Symptom.UNREADABLE)));
    }

    private static Rejection rejection(Code code, Location source, FailureException cause) {
        return new Rejection(code, "%s (%s)".formatted(cause.failure().reason(), source));
    }
}
