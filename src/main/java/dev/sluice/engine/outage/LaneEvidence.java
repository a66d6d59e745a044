package dev.sluice.engine.outage;

import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is known of which of one lane's files fail. Not thread-safe; times are nanoseconds from any origin. */
final class LaneEvidence {
    private static final int MAX_PATHS = 64;

    /** Longer than any backoff between two attempts of a file. */
    private static final long SUSPICION = Duration.ofMinutes(2).toNanos();

    private @Nullable String lastSuccess;

    /** The files that were held back in the present outage. */
    private Group held = new Group();

    /** The files that were held back when something else got through. If they fail again, it is their own fault. */
    private Group suspects = new Group();

    private long suspectedUntil;

    /** Some paths, and the start that all of them have in common. */
    private static final class Group {
        final Set<String> paths = new HashSet<>();

        @Nullable
        String prefix;

        Fault.@Nullable Kind kind;

        boolean covers(String path) {
            return paths.contains(path) || (prefix != null && path.startsWith(prefix));
        }
    }

    void hold(Fault fault) {
        held.kind = fault.kind();
        held.prefix = held.prefix == null ? fault.path() : commonStart(held.prefix, fault.path());
        if (held.paths.size() < MAX_PATHS) {
            held.paths.add(fault.path());
        }
    }

    /** What the paths of all held files start with. A file that does not makes the most telling probe. */
    Optional<String> heldPrefix() {
        return Optional.ofNullable(held.prefix);
    }

    /** A success among the suspects shows that it was an outage after all. */
    void succeeded(String path) {
        lastSuccess = path;
        if (suspects.covers(path)) {
            suspects = new Group();
        }
        if (held.prefix != null && path.startsWith(held.prefix)) {
            held.prefix = null;
        }
    }

    /** The outage is over, or was none. */
    void suspectHeld(long now) {
        if (!held.paths.isEmpty()) {
            suspects = held;
            suspectedUntil = now + SUSPICION;
        }
        forgetHeld();
    }

    void forgetHeld() {
        held = new Group();
    }

    /** Whether this fault was to be expected of its file, and so says nothing about the others. */
    boolean expects(Fault fault, long now) {
        boolean expected = now < suspectedUntil && fault.kind() == suspects.kind && suspects.covers(fault.path());
        if (expected) {
            suspectedUntil = now + SUSPICION;
            // Where nothing has ever arrived, a suspicion that is confirmed holds for all files until one does.
            suspects.prefix = lastSuccess == null ? "" : suspects.prefix;
        }
        return expected;
    }

    /** Whether files like the held ones were arriving before. */
    boolean heldFilesUsedToArrive() {
        return lastSuccess != null && held.prefix != null && lastSuccess.startsWith(held.prefix);
    }

    /** Whether the held files all lie in one folder, and the last that arrived does not. */
    boolean onlyOneFolderFails() {
        return lastSuccess != null
                && held.prefix != null
                && !lastSuccess.startsWith(held.prefix.substring(0, held.prefix.lastIndexOf('/') + 1));
    }

    private static String commonStart(String one, String other) {
        int length = 0;
        while (length < one.length()
                && length < other.length()
                && one.codePointAt(length) == other.codePointAt(length)) {
            length += Character.charCount(one.codePointAt(length));
        }
        return one.substring(0, length);
    }
}
