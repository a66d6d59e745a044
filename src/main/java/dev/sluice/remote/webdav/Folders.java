package dev.sluice.remote.webdav;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.wire.Request;
import dev.sluice.remote.wire.Wire;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * Makes a server's folders, about once each. A folder is its percent-encoded path from the server's root, with a slash
 * at each end. Safe from any fiber.
 */
final class Folders {
    private static final int MAX_KNOWN = 4096;

    private final Wire wire;
    private final String root;
    private final Map<Making, CompletableFuture<Boolean>> making = new ConcurrentHashMap<>();

    // Guarded by this. The folders in use lately, each with the count of those that had been learnt of by then.
    private final LinkedHashMap<String, Long> known = new LinkedHashMap<>(16, 0.75f, true);
    private long learnt;
    private long lastCreated;

    /** A transfer waits only for a MKCOL in its own lane, since another job's lane may be paused. */
    private record Making(Lane lane, String folder) {}

    Folders(Wire wire, String root) {
        this.wire = wire;
        this.root = root;
        known.put(root, learnt);
    }

    /** The folder that a file below the remote's root is in. */
    String of(String path) {
        return root + SdkHttpUtils.urlEncodeIgnoreSlashes(path.substring(0, path.lastIndexOf('/') + 1));
    }

    /** Asks for the folder and those above it, but for those that are known. The caller holds no slot. */
    void make(String folder, Lane lane) throws FailureException, InterruptedException {
        while (!isKnown(folder)) {
            var key = new Making(lane, folder);
            var mine = new CompletableFuture<Boolean>();
            CompletableFuture<Boolean> other = making.putIfAbsent(key, mine);
            if (other != null) {
                Fibers.await(other.copy());
                continue;
            }
            try {
                if (!isKnown(folder)) {
                    learn(folder, makeWithParents(folder, lane));
                }
                return;
            } finally {
                making.remove(key);
                mine.complete(true);
            }
        }
    }

    /** A mark of what is known now, for {@link #invalidate}. */
    synchronized long mark() {
        return learnt;
    }

    /** Whether the server has said since the mark that it made some folder, which was therefore missing. */
    synchronized boolean createdSince(long mark) {
        return lastCreated > mark;
    }

    /** Forgets a folder and those above it, but for any that another transfer has made again since the mark. */
    synchronized void invalidate(String folder, long mark) {
        for (String above = folder; !above.equals("/"); above = parentOf(above)) {
            if (known.getOrDefault(above, Long.MAX_VALUE) <= mark) {
                known.remove(above);
            }
        }
    }

    /**
     * Above the remote's root there may be no WebDAV at all, so it goes there only when the server says that it must.
     *
     * @return whether the folder is new
     */
    private boolean makeWithParents(String folder, Lane lane) throws FailureException, InterruptedException {
        if (folder.length() <= root.length()) {
            int status = mkcol(folder, lane);
            if (status != 409) {
                return status == 201;
            }
        }
        make(parentOf(folder), lane);
        return mkcol(folder, lane) == 201;
    }

    /** Servers say in many ways that a folder is there already, so the PUT that follows is left to decide. */
    private int mkcol(String folder, Lane lane) throws FailureException, InterruptedException {
        var request = new Request("MKCOL", wire.withQuery(folder));
        return wire.send(request, lane, wire.failures()::expectAnswer).orThrow();
    }

    private synchronized boolean isKnown(String folder) {
        return folder.equals("/") || known.get(folder) != null;
    }

    private synchronized void learn(String folder, boolean created) {
        known.put(folder, ++learnt);
        if (created) {
            lastCreated = learnt;
        }
        if (known.size() > MAX_KNOWN) {
            known.pollFirstEntry();
        }
    }

    private static String parentOf(String folder) {
        return folder.substring(0, folder.lastIndexOf('/', folder.length() - 2) + 1);
    }
}
