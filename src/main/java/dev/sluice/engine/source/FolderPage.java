package dev.sluice.engine.source;

import dev.sluice.engine.job.Location;
import dev.sluice.engine.view.Listing;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Entry;
import dev.sluice.remote.capability.Requester;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first few files and subfolders of one folder behind a key, in the order of their keys, and enters none of
 * the subfolders. A subfolder's key ends in a slash.
 */
public final class FolderPage implements Entry.Selection {
    /** A store that has no folders lists all that is below one. After so many keys, starting anew behind it is cheaper. */
    private static final int KEYS_BEFORE_SKIPPING = 1000;

    private static final String LAST_CHARACTER = Character.toString(Character.MAX_CODE_POINT);

    private final SourceTree tree;
    private final String after;
    private final int size;
    private final boolean sorted;

    // Guarded by this. A subfolder has no entry.
    private final NavigableMap<String, Optional<Entry.File>> lowest = new TreeMap<>(Entry.KEY_ORDER);
    private String start;
    private String subfolder = "";
    private int keysInSubfolder;

    /**
     * A page of a folder. Every key starts at the remote's root.
     *
     * @param items the files
     * @param next the cursor for the following page, or null after the last
     */
    public record Page(
            List<String> folders,
            List<RemoteFile> items,
            @Nullable String next) {}

    /** Ends a sorted listing, because the page is full or the listing is to go on behind a subfolder. */
    private static final class Stop extends RuntimeException {
        Stop() {
            super(null, null, false, false);
        }
    }

    private FolderPage(SourceTree tree, String after, int size, boolean sorted) {
        this.tree = tree;
        this.after = after;
        this.size = size;
        this.sorted = sorted;
        start = after.endsWith("/") ? after + LAST_CHARACTER : after;
    }

    /** Up to {@code limit} files and subfolders together. {@code after} is a key from the remote's root, or empty. */
    public static Page read(Capability.Browse remote, SourceTree tree, String after, int limit, Requester requester)
            throws FailureException, InterruptedException {
        Location folder = tree.from();
        if (!after.isEmpty() && !after.startsWith(folder.prefix())) {
            return new Page(List.of(), List.of(), null);
        }
        String within = after.isEmpty() ? "" : after.substring(folder.prefix().length());
        var page = new FolderPage(tree, within, limit + 1, remote.sorted());
        for (boolean more = true; more; ) {
            try {
                remote.list(folder.path(), page, page::add, requester);
                more = false;
            } catch (Stop _) {
                more = !page.isFull();
            }
        }
        return page.firstOf(limit);
    }

    /** A listing asks whether it {@link #enters} a link that is not taken, which would pass for a folder. */
    @Override
    public boolean takes(String key) {
        return !key.isEmpty() || after.isEmpty();
    }

    @Override
    public boolean enters(String folder) {
        if (tree.enters(folder)) {
            keep(folder + "/", Optional.empty());
        }
        return false;
    }

    @Override
    public synchronized String after() {
        return start;
    }

    /** A key such as {@code ../a} is in no folder that could be asked for, so it is shown whole. */
    @Override
    public synchronized boolean reaches(String key) {
        String top = key.substring(0, key.indexOf('/') + 1);
        if (top.isEmpty() || List.of("/", "./", "../").contains(top)) {
            return true;
        }
        keysInSubfolder = top.equals(subfolder) ? keysInSubfolder + 1 : 1;
        subfolder = top;
        if (sorted
                && keysInSubfolder == KEYS_BEFORE_SKIPPING
                && Entry.KEY_ORDER.compare(top + LAST_CHARACTER, start) > 0) {
            start = top + LAST_CHARACTER;
            throw new Stop();
        }
        return keysInSubfolder == 1 && enters(top.substring(0, top.length() - 1));
    }

    private void add(Entry entry) {
        if (entry instanceof Entry.File file) {
            keep(file.key(), Optional.of(file));
        }
    }

    private synchronized void keep(String key, Optional<Entry.File> file) {
        if (after.isEmpty() || Entry.KEY_ORDER.compare(key, after) > 0) {
            lowest.put(key, file);
        }
        if (lowest.size() > size) {
            lowest.pollLastEntry();
        }
        if (sorted && isFull()) {
            throw new Stop();
        }
    }

    private synchronized boolean isFull() {
        return lowest.size() == size;
    }

    private synchronized Page firstOf(int limit) {
        Listing<String> keys = Listing.of(List.copyOf(lowest.keySet()), limit, this::fromRoot);
        var folders = new ArrayList<String>();
        var files = new ArrayList<RemoteFile>();
        for (String key : keys.items()) {
            Objects.requireNonNull(lowest.get(key))
                    .ifPresentOrElse(
                            file -> files.add(new RemoteFile(fromRoot(key), file.size(), file.modifiedAt())),
                            () -> folders.add(fromRoot(key)));
        }
        return new Page(folders, files, keys.next());
    }

    private String fromRoot(String key) {
        return key.isEmpty() ? tree.from().path() : tree.from().prefix() + key;
    }
}
