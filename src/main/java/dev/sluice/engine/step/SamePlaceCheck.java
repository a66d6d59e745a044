package dev.sluice.engine.step;

import dev.sluice.engine.plan.Times;
import dev.sluice.engine.queue.model.Claim;
import dev.sluice.engine.source.Sources;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Content;
import dev.sluice.remote.capability.ForwardingSource;
import dev.sluice.remote.capability.Receipt;
import dev.sluice.remote.capability.Source;
import dev.sluice.remote.settings.Permission;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Finds out, for one job, whether its source and its destination are one place under two names: two host names of
 * one server, say. A move would copy a file onto itself and then delete it, and the file need not even get a new version on
 * the way. A server that writes in place would empty a local file while it is being sent. Safe from any fiber.
 */
public final class SamePlaceCheck {
    /** Servers keep times in seconds, and some file systems in two. */
    private static final Duration TICK = Duration.ofSeconds(2);

    private static final int MAX_FOLDERS = 1024;

    private final ReentrantLock checking = new ReentrantLock();
    private volatile Finding finding = Finding.NONE;

    /** The folders that files went to last. Guarded by itself. */
    private final SequencedMap<String, Folder> folders = new LinkedHashMap<>(16, 0.75f, true);

    /** Files that one look speaks for. */
    private static final class Folder {
        final ReentrantLock checking = new ReentrantLock();
        volatile boolean checked;
    }

    private enum Finding {
        NONE,
        /** A write to the destination did not show at the source, whose server may answer from a cache. */
        SEEM_APART,
        APART,
        ONE_PLACE
    }

    interface Writer {
        Receipt put(Source source) throws FailureException, InterruptedException;
    }

    /** Fails if they are found to be one place. The caller holds no slot. */
    void beforeMove(FileWork work, Claim claim, Source source, Writer writer)
            throws FailureException, InterruptedException {
        Folder folder = folder(
                needsEachFolderChecked(work, claim)
                        ? claim.key().substring(0, claim.key().lastIndexOf('/') + 1)
                        : "");
        if (!folder.checked) {
            folder.checking.lockInterruptibly();
            try {
                if (!folder.checked && finding != Finding.ONE_PLACE) {
                    note(
                            !hasLookalike(work, claim, source)
                                    ? Finding.APART
                                    : survivesAWrite(work, source, writer) ? Finding.SEEM_APART : Finding.ONE_PLACE);
                    folder.checked = true;
                }
            } finally {
                folder.checking.unlock();
            }
        }
        refuseOnePlace();
    }

    /**
     * Sends a file that is not moved, or fails if they are found to be one place. Where a write could empty the source, and
     * the first file seems to be there already, that is sent from a staged copy while the others wait.
     */
    Receipt copy(FileWork work, Claim claim, Source source, Writer writer)
            throws FailureException, InterruptedException {
        if (isInDoubt() && couldEmptySource(work, claim)) {
            checking.lockInterruptibly();
            try {
                if (isInDoubt()) {
                    if (mayHaveLookalike(work, claim, source)) {
                        return copyOnTrial(work, source, writer);
                    }
                    note(Finding.APART);
                }
            } finally {
                checking.unlock();
            }
        }
        refuseOnePlace();
        return writer.put(source);
    }

    /** Any write gives a local file a new version. If its content is new too, someone has edited it, which shows nothing. */
    private Receipt copyOnTrial(FileWork work, Source source, Writer writer)
            throws FailureException, InterruptedException {
        Receipt receipt = writer.put(new Staged(source));
        Optional<Source> now = work.openSource(false);
        if (now.isEmpty() || now.get().version().equals(source.version())) {
            note(Finding.APART);
        } else if (now.get().sha256().equals(receipt.sha256())) {
            note(Finding.ONE_PLACE);
        }
        refuseOnePlace();
        return receipt;
    }

    /**
     * Deletes the source of a copy, unless they are one place. Where a server may be serving the very folder that is the
     * destination, the first delete is a trial that can be undone.
     */
    Capability.Delete.Deletion delete(
            FileWork work, Claim claim, FileWork.SourceCall<Capability.Delete.Deletion> delete)
            throws FailureException, InterruptedException {
        if (isFromServer(work, claim) && isInDoubt() && work.means().destination() instanceof Capability.Mount folder) {
            checking.lockInterruptibly();
            try {
                if (isInDoubt()) {
                    return onTrial(folder, claim, delete);
                }
            } finally {
                checking.unlock();
            }
        }
        refuseOnePlace();
        return delete.make();
    }

    private Capability.Delete.Deletion onTrial(
            Capability.Mount folder, Claim claim, FileWork.SourceCall<Capability.Delete.Deletion> delete)
            throws FailureException, InterruptedException {
        var deletion = new AtomicReference<>(Capability.Delete.Deletion.CHANGED);
        if (!folder.survives(claim.path(), () -> deletion.set(delete.make()))) {
            note(Finding.ONE_PLACE);
        } else if (deletion.get() == Capability.Delete.Deletion.DELETED) {
            note(Finding.APART);
        }
        refuseOnePlace();
        return Objects.requireNonNull(deletion.get());
    }

    private Folder folder(String key) {
        synchronized (folders) {
            Folder folder = folders.computeIfAbsent(key, _ -> new Folder());
            if (folders.size() > MAX_FOLDERS) {
                folders.pollFirstEntry();
            }
            return folder;
        }
    }

    /** One folder that is one place stops the whole move. */
    private synchronized void note(Finding found) {
        if (finding != Finding.ONE_PLACE) {
            finding = found;
        }
    }

    /**
     * A server follows a link in any folder, which may lead back to the source. Where it keeps times, a file that is
     * written onto itself stays the version that it was.
     */
    private static boolean needsEachFolderChecked(FileWork work, Claim claim) {
        Remote destination = work.means().destination();
        return isFromServer(work, claim)
                && !(destination instanceof Capability.Mount)
                && destination instanceof Capability.Browse browse
                && browse.listsOwnTimes();
    }

    /** A destination that may not be read is never looked at, since it may answer as it does to a wrong password. */
    private static boolean couldEmptySource(FileWork work, Claim claim) {
        Remote destination = work.means().destination();
        return destination instanceof Capability.Write writer
                && writer.writesInPlace()
                && destination.settings().allowed().contains(Permission.READ)
                && claim.origin() instanceof Claim.OnRemote
                && !isFromServer(work, claim);
    }

    private static boolean isFromServer(FileWork work, Claim claim) {
        return claim.origin() instanceof Claim.OnRemote origin
                && work.means().sources().mount(origin.remote()).isEmpty();
    }

    private boolean isInDoubt() {
        Finding now = finding;
        return now == Finding.NONE || now == Finding.SEEM_APART;
    }

    private void refuseOnePlace() throws FailureException {
        if (finding == Finding.ONE_PLACE) {
            throw new FailureException(new Failure.Permanent(
                    "The source and the destination are one place under two names, so the file is left where it is"));
        }
    }

    /** A server that fails to say may still take the file. */
    private static boolean mayHaveLookalike(FileWork work, Claim claim, Source source)
            throws FailureException, InterruptedException {
        try {
            return hasLookalike(work, claim, source);
        } catch (FailureException e) {
            if (e.failure() instanceof Failure.Retryable) {
                return true;
            }
            throw e;
        }
    }

    /** A place that the source is not seen in is another. So is a drop folder, which shows nothing. */
    private static boolean hasLookalike(FileWork work, Claim claim, Source source)
            throws FailureException, InterruptedException {
        Remote destination = work.means().destination();
        if (!(destination instanceof Capability.Browse && destination instanceof Capability.Read reader)) {
            return false;
        }
        try {
            return reader.open(claim.path(), Long.MAX_VALUE, work.lane())
                    .filter(there -> there.size() == source.size() && Times.same(there.modified(), source.modified()))
                    .isPresent();
        } catch (FailureException e) {
            if (e.failure() instanceof Failure.Permanent) {
                return false;
            }
            throw e;
        }
    }

    /** Sends the file with another time, and looks whether the source has taken that. If so, it puts the time back. */
    private static boolean survivesAWrite(FileWork work, Source source, Writer writer)
            throws FailureException, InterruptedException {
        // A server that keeps no times must be able to tell this write from the last.
        Thread.sleep(TICK.dividedBy(2));
        writer.put(withTime(work, source, source.modifiedAt().minus(TICK)));
        Source now = work.openSource(false).orElseThrow(Sources::missing);
        if (now.version().equals(source.version()) && now.modified() == source.modified()) {
            return true;
        }
        writer.put(withTime(work, now, source.modifiedAt()));
        return false;
    }

    private static Source withTime(FileWork work, Source source, Instant time) {
        return new ForwardingSource(
                work.means().destination() instanceof Capability.Mount ? source : new Staged(source)) {
            @Override
            public Instant modifiedAt() {
                return time;
            }

            @Override
            public String version() {
                return super.version() + " " + time;
            }
        };
    }

    /** A file that is copied before it is sent, since a server that writes in place would empty it before it is read. */
    private static final class Staged extends ForwardingSource {
        Staged(Source file) {
            super(file);
        }

        @Override
        public Optional<Content> atHand() {
            return Optional.empty();
        }
    }
}
