package dev.sluice.engine.outage;

import dev.sluice.remote.settings.RemoteLimits;
import java.time.Duration;
import java.util.LinkedHashMap;

/**
 * Finds the files that a remote turns away as if it were busy, whatever its load. A remote that really is busy takes a
 * file in the end that it has refused, and each time that happens all is forgiven. Safe from any thread; times are
 * nanoseconds from any origin.
 */
final class RefusedFiles {
    private static final int MAX_FILES = 1024;

    /** Refusals of one file, since another got through, that make it the file's own failure. */
    private static final int STRIKES = 4;

    /** So few refused files do not show that the remote refuses all. */
    private static final int FEW = 2;

    /** How many times the rejection timeout the last few files of a job that was moving may go on being refused. */
    private static final int IN_DOUBT = 5;

    private final RemoteLimits limits;
    private final LinkedHashMap<String, Refused> files = new LinkedHashMap<>();

    /** When the latest success began. */
    private long lastSuccess = Long.MIN_VALUE;

    private static final class Refused {
        final long since;
        int strikes;

        Refused(long since) {
            this.since = since;
        }
    }

    RefusedFiles(RemoteLimits limits) {
        this.limits = limits;
    }

    synchronized void succeeded(String path, long begunAt) {
        lastSuccess = Math.max(lastSuccess, begunAt);
        if (files.containsKey(path)) {
            files.clear();
        }
    }

    /** Notes a refusal, and says whether it is the file's own failure. */
    synchronized boolean refused(String path, long now) {
        Refused file = files.computeIfAbsent(path, _ -> new Refused(now));
        if (files.size() > MAX_FILES) {
            files.pollFirstEntry();
        }
        if (lastSuccess > file.since) {
            return ++file.strikes >= STRIKES;
        }
        boolean wasMoving = lastSuccess > file.since - limits.rejectionTimeout().toNanos();
        Duration limit = wasMoving ? limits.rejectionTimeout().multipliedBy(IN_DOUBT) : limits.outageTimeout();
        return files.size() <= FEW && Duration.ofNanos(now - file.since).compareTo(limit) >= 0;
    }

    /** The file has ended in another way. */
    synchronized void forget(String path) {
        files.remove(path);
    }

    /** Whether the remote has refused only a few files, and not this one. */
    synchronized boolean isWorthTrying(String path) {
        return !files.isEmpty() && files.size() <= FEW && !files.containsKey(path);
    }
}
