package dev.sluice.remote.file;

import dev.sluice.remote.FailureException;
import dev.sluice.remote.capability.Entry;
import dev.sluice.remote.capability.FileStamp;
import dev.sluice.remote.capability.LocalFile;
import dev.sluice.remote.capability.Source;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reports everything below a folder. It keeps one descriptor open for each level of depth, and the names of a
 * folder that is small enough to be reported in the order of its keys, which lets a comparison merge.
 * Reading folders would pin a fiber to its carrier, so a thread of its own does that, and hands over batches.
 */
final class FolderWalker {
    private static final int BATCH = 256;
    private static final int MAX_SORTED = 10_000;
    private static final long LINGER = TimeUnit.MILLISECONDS.toNanos(50);

    private final Path root;
    private final Entry.Selection selection;
    private final BlockingQueue<Batch> batches = new ArrayBlockingQueue<>(4);
    private final List<Entry> found = new ArrayList<>();
    private long handedOverAt = System.nanoTime();

    private record Batch(
            List<Entry> entries, boolean last, @Nullable Throwable failure) {}

    private record Child(Path path, String name, String sortedAs) {
        static final Comparator<Child> ORDER = Comparator.comparing(Child::sortedAs, Entry.KEY_ORDER);

        static Child of(Path path) {
            String name = String.valueOf(path.getFileName());
            return new Child(path, name, name);
        }
    }

    private FolderWalker(Path root, Entry.Selection selection) {
        this.root = root;
        this.selection = selection;
    }

    /** Fails only if the root itself cannot be read. */
    static void walk(Path root, Entry.Selection selection, Entry.Sink sink)
            throws IOException, FailureException, InterruptedException {
        var walker = new FolderWalker(root, selection);
        Thread thread = Thread.ofPlatform().name("sluice-walk").daemon().start(walker::run);
        try {
            Batch batch;
            do {
                batch = walker.batches.take();
                for (Entry entry : batch.entries) {
                    sink.accept(entry);
                }
            } while (!batch.last);
            switch (batch.failure) {
                case null -> {}
                case IOException unreadable -> throw unreadable;
                default -> throw new IllegalStateException("A folder's listing ended unexpectedly", batch.failure);
            }
        } finally {
            thread.interrupt();
        }
    }

    static Entry entry(String key, FileStamp stamp) {
        return switch (stamp.kind()) {
            case FILE -> new Entry.File(key, stamp.size(), Source.nanos(stamp.modifiedAt()), stamp.version(), null);
            case LINK -> new Entry.Skipped(key, "A symbolic link, which is not followed");
            case FOLDER, OTHER -> new Entry.Skipped(key, "Not a regular file");
        };
    }

    private void run() {
        try {
            Throwable failure = null;
            try {
                FileStamp top = FileStamp.of(root);
                if (top.kind() == FileStamp.Kind.FOLDER) {
                    visitFolder(root, "");
                } else if (selection.takes("")) {
                    found.add(new Entry.File("", top.size(), Source.nanos(top.modifiedAt()), top.version(), null));
                }
            } catch (IOException | RuntimeException | Error e) {
                failure = e;
            }
            batches.put(new Batch(found, true, failure));
        } catch (InterruptedException _) {
            // Nobody wants the rest.
        }
    }

    private void visitFolder(Path folder, String prefix) throws IOException, InterruptedException {
        try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
            Iterator<Path> unread = children.iterator();
            var names = new ArrayList<Child>();
            while (unread.hasNext() && names.size() < MAX_SORTED) {
                names.add(Child.of(unread.next()));
            }
            for (Child child : unread.hasNext() ? names : inKeyOrder(names)) {
                visitChild(child, prefix);
            }
            while (unread.hasNext()) {
                visitChild(Child.of(unread.next()), prefix);
            }
        } catch (DirectoryIteratorException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    /** A folder's keys go on with a slash, so those of "a" come after "a.txt". Only a name that begins the next can move. */
    private static List<Child> inKeyOrder(List<Child> children) {
        children.sort(Child.ORDER);
        for (int i = 0; i + 1 < children.size(); i++) {
            Child child = children.get(i);
            if (children.get(i + 1).name.startsWith(child.name)
                    && Files.isDirectory(child.path, LinkOption.NOFOLLOW_LINKS)) {
                children.set(i, new Child(child.path, child.name, child.name + "/"));
            }
        }
        children.sort(Child.ORDER);
        return children;
    }

    private void visitChild(Child child, String prefix) throws InterruptedException {
        if (!AtomicWriter.isTemporary(child.name)) {
            visit(child.path, prefix + child.name);
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        if (found.size() >= BATCH || (!found.isEmpty() && System.nanoTime() - handedOverAt > LINGER)) {
            batches.put(new Batch(List.copyOf(found), false, null));
            found.clear();
            handedOverAt = System.nanoTime();
        }
    }

    private void visit(Path path, String key) throws InterruptedException {
        try {
            FileStamp stamp = FileStamp.of(path);
            if (stamp.kind() == FileStamp.Kind.FOLDER) {
                if (selection.enters(key)) {
                    visitFolder(path, key + "/");
                }
            } else if (selection.takes(key)) {
                boolean storable = isText(path, key) || stamp.kind() != FileStamp.Kind.FILE;
                found.add(
                        storable
                                ? entry(shown(path, key), stamp)
                                : new Entry.Failed(shown(path, key), "Its name is not valid UTF-8"));
            } else if (stamp.kind() == FileStamp.Kind.LINK && selection.enters(key) && Files.isDirectory(path)) {
                // It stands in for a folder that would have been entered.
                found.add(entry(shown(path, key), stamp));
            }
        } catch (NoSuchFileException _) {
            // What vanished between being listed and being looked at was never found.
        } catch (IOException e) {
            if (selection.enters(key)) {
                found.add(new Entry.Failed(
                        shown(path, key), LocalFile.unreadable(e).reason()));
            }
        }
    }

    /** A key that can be stored and shown, also for a name that cannot. */
    private String shown(Path path, String key) {
        return isText(path, key) ? key : root.toUri().relativize(path.toUri()).getRawPath();
    }

    /** A path keeps its bytes, so one that had to be mended to make a string differs from the path of that string. */
    private static boolean isText(Path file, String key) {
        try {
            return key.indexOf('\uFFFD') < 0 || Path.of(file.toString()).equals(file);
        } catch (InvalidPathException _) {
            // In a locale other than UTF-8, the mended string is no path at all.
            return false;
        }
    }
}
