package dev.sluice.engine.plan;

import dev.sluice.remote.capability.Entry;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Room on this machine's disk for the listings of one scan, so that they need come in no order and take little memory.
 * Nothing of it outlives {@link #close}. Safe from any thread; a disk that fails shows as a {@code Rejection}.
 */
public interface ListingIndex extends AutoCloseable {
    /** It may wait a little for the source to catch up. */
    void addDestination(List<Entry.File> files);

    /** Those of these keys that the destination has. They are no extras from now on. */
    Map<String, Entry.File> match(Collection<String> keys);

    /** Up to {@code max} files of the destination that were never matched, in the order of their keys. */
    List<Entry.File> unmatched(String after, int max);

    /** Keeps files of the source until the destination's listing has come as far. */
    void defer(List<Entry.File> files);

    /** Takes out up to {@code max} of those whose keys are no higher than this; any, if it is null. */
    List<Entry.File> takeDeferred(@Nullable String upTo, int max);

    /** Adds to a set of texts. */
    void mark(Collection<String> marks);

    /** Those of these texts that are in that set. */
    Set<String> marked(Collection<String> marks);

    @Override
    void close();
}
