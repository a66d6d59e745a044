package dev.sluice.engine.outage;

import dev.sluice.engine.job.Location;
import dev.sluice.engine.queue.model.Claim;
import dev.sluice.engine.scan.Sources;
import dev.sluice.remote.Remote;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A circuit breaker for each remote that files are read from. Safe from any thread. */
public final class SourceBreakers {
    private final Sources sources;
    private final Map<String, CircuitBreaker> breakers = new HashMap<>();

    public SourceBreakers(Sources sources) {
        this.sources = sources;
        for (Remote remote : sources.remotes().values()) {
            if (Sources.isSource(remote)) {
                // A read fails at once, so there is never one to wait for.
                breakers.put(
                        remote.settings().name(),
                        new CircuitBreaker(remote.settings().limits(), () -> false, _ -> {}));
            }
        }
    }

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
