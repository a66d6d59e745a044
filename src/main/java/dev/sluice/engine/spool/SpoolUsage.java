package dev.sluice.engine.spool;

import dev.sluice.engine.caller.Caller;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts the bytes in a spool, in all and for each caller, and holds both to their limits. The name of a caller's body
 * ends in the caller's own, so the counts can be made anew from the folder alone. Safe from any thread.
 */
final class SpoolUsage {
    private static final char BEFORE_CALLER = '@';

    private final long maxSize;
    // Guarded by this.
    private final Map<String, Long> ofCallers = new HashMap<>();
    private long total;

    SpoolUsage(long maxSize) {
        this.maxSize = maxSize;
    }

    static String bodyName(String id, @Nullable String caller) {
        return caller == null ? id : id + BEFORE_CALLER + caller;
    }

    static String idOf(String bodyName) {
        int at = bodyName.indexOf(BEFORE_CALLER);
        return at < 0 ? bodyName : bodyName.substring(0, at);
    }

    synchronized long total() {
        return total;
    }

    /** Rejects so many bytes more, unless they fit now. */
    synchronized void checkRoom(Caller caller, long bytes) {
        String name = caller.name();
        if (name != null && bytes > caller.maxSpoolSize() - ofCallers.getOrDefault(name, 0L)) {
            throw new Rejection(
                    Code.SPOOL_FULL,
                    "The caller '%s' may have at most %d bytes in the spool (sluice.callers.%1$s.max-spool-size). Send it again when there is room"
                            .formatted(name, caller.maxSpoolSize()));
        }
        if (bytes > maxSize - total) {
            throw new Rejection(
                    Code.SPOOL_FULL,
                    "The spool may hold at most %d bytes (sluice.limits.max-spool-size). Send it again when there is room"
                            .formatted(maxSize));
        }
    }

    /** Counts bytes that are about to be written, or rejects them. */
    synchronized void reserve(Caller caller, long bytes) {
        checkRoom(caller, bytes);
        count(caller.name(), bytes);
    }

    /** Gives back what was reserved for a body that will not be kept. */
    synchronized void release(Caller caller, long bytes) {
        count(caller.name(), -bytes);
    }

    /** Counts bytes of a body that is there already, or with a negative number, that has gone. */
    synchronized void adjust(String bodyName, long bytes) {
        int at = bodyName.indexOf(BEFORE_CALLER);
        count(at < 0 ? null : bodyName.substring(at + 1), bytes);
    }

    private void count(@Nullable String caller, long bytes) {
        total += bytes;
        if (caller != null) {
            ofCallers.merge(caller, bytes, Long::sum);
        }
    }
}
