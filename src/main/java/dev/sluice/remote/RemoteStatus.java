package dev.sluice.remote;

import org.jspecify.annotations.Nullable;

/**
 * A remote at one moment.
 *
 * @param workingLimit how many requests it may have open now: never more than {@code maxParallel}, and 0 while held
 * @param trouble why it is throttled or held; null when it is ready
 */
public record RemoteStatus(
        int maxParallel, int workingLimit, int active, State state, Failure.@Nullable Trouble trouble) {
    /** Whether requests flow. A remote stays held while it is being probed. */
    public enum State {
        READY,
        THROTTLED,
        HELD
    }
}
