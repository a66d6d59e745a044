package dev.sluice.remote;

import dev.sluice.concurrent.flow.Gate;

/** Owns a remote's gate, and decides how many slots it has. Safe from any thread. */
public final class Throttle {
    private final Gate gate;

    /** A throttle that starts fully open. */
    public Throttle(RemoteLimits limits) {
        gate = new Gate(limits.maxParallel());
    }

    /** Where every request to the remote gets its slot. Callers make lanes at it, and leave its limit alone. */
    public Gate gate() {
        return gate;
    }

    /** Overrides the configured limit. */
    public void setMaxParallel(int maxParallel) {
        gate.setLimit(maxParallel);
    }

    /** How things stand. */
    public RemoteStatus status() {
        return new RemoteStatus(gate.limit(), gate.limit(), gate.active(), RemoteStatus.State.READY, null);
    }
}
