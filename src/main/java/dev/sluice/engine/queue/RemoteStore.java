package dev.sluice.engine.queue;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known of remotes beyond their settings. */
public interface RemoteStore {
    /** Overrides a remote's configured limit, or ends the override. */
    void override(String remote, @Nullable Integer maxParallel);

    /** Tells every node that a remote asked to be left alone for this long. */
    void hold(String remote, Duration duration, String reason);

    /** The remotes that anything is known of. */
    List<Known> all();

    /**
     * One remote.
     *
     * @param heldFor what is left of its hold; zero if there is none
     */
    record Known(String name, @Nullable Integer maxParallel, Duration heldFor, String holdReason) {}
}
