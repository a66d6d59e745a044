package dev.sluice.store.sqlite;

import dev.sluice.engine.plan.ListingIndex;
import dev.sluice.remote.capability.Entry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A merge join of two listings, for as long as both come in the order of their keys and keep pace: a file of the
 * destination then waits in memory for the source to reach it, and is never looked up again. Once that no longer holds,
 * all goes into a {@link SqliteListingIndex}, which gives the same answers more slowly.
 */
public final class MergingIndex implements ListingIndex {
    private static final int MAX_AHEAD = 10_000;
    private static final Duration MAX_WAIT = Duration.ofSeconds(1);

    private final SqliteListingIndex disk;
    private final int maxAhead;
    private final Duration maxWait;

    // Guarded by this.
    private final Deque<Entry.File> ahead = new ArrayDeque<>();
    private String lastListed = "";
    private String lastMatched = "";
    private boolean merging = true;
    private boolean restored;

    /** Makes its file in this folder. */
    public MergingIndex(Path folder) {
        this(folder, MAX_AHEAD, MAX_WAIT);
    }

    /** A destination that is {@code maxAhead} files ahead of the source waits for it, each time for {@code maxWait} at most. */
    MergingIndex(Path folder, int maxAhead, Duration maxWait) {
        disk = new SqliteListingIndex(folder);
        this.maxAhead = maxAhead;
        this.maxWait = maxWait;
    }

    @Override
    public synchronized void addDestination(List<Entry.File> files) {
        if (awaitRoom()
                && ascend(lastListed, files.stream().map(Entry.File::key).toList())) {
            ahead.addAll(files);
            lastListed = files.isEmpty() ? lastListed : files.getLast().key();
        } else {
            wholeIndex().addDestination(files);
        }
    }

    @Override
    public synchronized Map<String, Entry.File> match(Collection<String> keys) {
        if (!merging || !ascend(lastMatched, keys)) {
            return wholeIndex().match(keys);
        }
        var matched = new LinkedHashMap<String, Entry.File>();
        var passed = new ArrayList<Entry.File>();
        for (String key : keys) {
            while (!ahead.isEmpty() && Entry.KEY_ORDER.compare(ahead.element().key(), key) <= 0) {
                Entry.File file = ahead.remove();
                if (file.key().equals(key)) {
                    matched.put(key, file);
                } else {
                    passed.add(file);
                }
            }
            lastMatched = key;
        }
        notifyAll();
        disk.addDestination(passed);
        disk.setAside(List.copyOf(matched.values()));
        return matched;
    }

    @Override
    public synchronized List<Entry.File> unmatched(String after, int max) {
        stopMerging();
        return disk.unmatched(after, max);
    }

    @Override
    public synchronized void defer(List<Entry.File> files) {
        if (!files.isEmpty()) {
            stopMerging();
            disk.defer(files);
        }
    }

    @Override
    public List<Entry.File> takeDeferred(@Nullable String upTo, int max) {
        return disk.takeDeferred(upTo, max);
    }

    @Override
    public void mark(Collection<String> marks) {
        disk.mark(marks);
    }

    @Override
    public Set<String> marked(Collection<String> marks) {
        return disk.marked(marks);
    }

    @Override
    public void close() {
        disk.close();
    }

    /** Says whether the merge can go on. */
    private boolean awaitRoom() {
        long end = System.nanoTime() + maxWait.toNanos();
        try {
            while (merging && ahead.size() >= maxAhead && end - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException _) {
            // The listing ends at its next request, so there is no need to rebuild the index for it.
            Thread.currentThread().interrupt();
            return merging;
        }
        return merging && ahead.size() < maxAhead;
    }

    private void stopMerging() {
        merging = false;
        disk.addDestination(List.copyOf(ahead));
        ahead.clear();
        notifyAll();
    }

    /** With the files that the merge has matched, or one that is listed a second time would pass for an extra. */
    private SqliteListingIndex wholeIndex() {
        if (!restored) {
            stopMerging();
            disk.restore();
            restored = true;
        }
        return disk;
    }

    private static boolean ascend(String after, Collection<String> keys) {
        String last = after;
        for (String key : keys) {
            if (Entry.KEY_ORDER.compare(last, key) >= 0) {
                return false;
            }
            last = key;
        }
        return true;
    }
}
