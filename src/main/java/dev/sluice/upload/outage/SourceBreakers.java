package dev.sluice.upload.outage;

import dev.sluice.remote.FileSettings;
import dev.sluice.remote.RemoteSettings;
import dev.sluice.upload.job.Location;
import dev.sluice.upload.queue.Claim;
import dev.sluice.upload.scan.Sources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A circuit breaker for each remote that files are read from. Safe from any thread. */
public final class SourceBreakers {
    private final Sources sources;
    private final Map<String, CircuitBreaker> breakers = new HashMap<>();

    /** For those of these remotes that are folders. */
    public SourceBreakers(List<RemoteSettings> remotes, Sources sources) {
        this.sources = sources;
        for (RemoteSettings remote : remotes) {
            if (remote instanceof FileSettings) {
                // A read fails at once, so there is never one to wait for.
                breakers.put(remote.name(), new CircuitBreaker(remote.limits(), () -> false, _ -> {}));
            }
        }
    }

    /** The breaker of a source. */
    public Optional<CircuitBreaker> of(String remote) {
        return Optional.ofNullable(breakers.get(remote));
    }

    /** A mount that drops leaves nothing, or an empty folder. So does deleting the last few files. */
    Fault.Kind kindOfFault(Claim.OnRemote file) {
        return switch (sources.presence(new Location(file.remote(), ""))) {
            case GONE -> Fault.Kind.GONE;
            case EMPTY -> Fault.Kind.UNANSWERED;
            case PRESENT -> Fault.Kind.REJECTED;
        };
    }
}
