package dev.sluice.engine.plan;

import dev.sluice.engine.background.Deadline;
import dev.sluice.engine.background.EngineClock;
import dev.sluice.engine.job.FileState;
import dev.sluice.engine.job.Keys;
import dev.sluice.engine.job.Mode;
import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.engine.queue.model.ScanResult;
import dev.sluice.engine.source.Sources;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Entry;
import dev.sluice.remote.capability.Requester;
import dev.sluice.remote.settings.Permission;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a job's source, which says of each file what is to be done. If that depends on the destination, that is
 * listed meanwhile, and a file waits only until the listing has passed its key. What only the destination has is dealt
 * with last, when both listings are complete.
 */
public final class Planner implements AutoCloseable {
    private static final int BATCH = 512;
    private static final Duration LINGER = Duration.ofMillis(100);

    private final Plan plan;
    private final PlanSink sink;
    private final FileJudge judge;
    private final Supplier<ListingIndex> indexes;
    private final List<FileJudge.Candidate> pending = new ArrayList<>();
    private final ReentrantLock flushing = new ReentrantLock();
    private final AtomicReference<Entry.@Nullable Failed> unreadableAtDestination = new AtomicReference<>();
    private @Nullable Listed listed;
    private Deadline due = EngineClock.SYSTEM.in(LINGER);
    private @Nullable String unreadableAtSource;
    private String lastKey = "";
    private boolean sourceAscends = true;
    private boolean singleFile;
    private boolean anyDeferred;
    private boolean anyWork;
    private boolean anyFile;

    private record Listed(ListingIndex index, DestinationListing listing, Extras extras) {}

    public Planner(Plan plan, PlanSink sink, Supplier<ListingIndex> indexes) {
        this.plan = plan;
        this.sink = sink;
        this.indexes = indexes;
        judge = new FileJudge(plan, sink, () -> anyWork = true);
    }

    /**
     * Makes the pass, once, on a fiber.
     *
     * @throws FailureException if a listing that the job needs broke off, or there is no source
     */
    public ScanResult run() throws FailureException, InterruptedException {
        if (plan.seeksExtras() && plan.destination().browser().isEmpty()) {
            throw new FailureException(new Failure.Permanent(
                    Sources.obstacle(plan.destination().remote(), Capability.Browse.class, Permission.READ)
                            .orElseThrow()));
        }
        Side source = plan.source();
        Requester requester = source.tree().isLocal()
                ? source.requester()
                : source.requester().after(this::flush);
        boolean exists = plan.finder().find(source.tree(), this::take, requester);
        if (!exists && !mayHaveBeenMoved()) {
            throw Sources.missing();
        }
        decidePending();
        if (listed == null && !seeksExtras()) {
            return ScanResult.COMPLETE;
        }
        Listed both = listed();
        for (boolean ended = false; !ended; ) {
            ended = both.listing.ended();
            decideDeferred(both);
            if (!ended) {
                sink.flush();
                both.listing.awaitMore();
            }
        }
        return seeksExtras() ? dealWithExtras(both) : ScanResult.COMPLETE;
    }

    @Override
    public void close() {
        if (listed != null) {
            listed.listing.close();
            listed.index.close();
        }
    }

    /** A single file goes with its move, and a folder on S3 with its last file. Then there is nothing left to do. */
    private boolean mayHaveBeenMoved() {
        boolean staysBehind = plan.source()
                .browser()
                .filter(Capability.Browse::keepsEmptyFolders)
                .isPresent();
        return plan.rules().mode() == Mode.MOVE && (!staysBehind || plan.pass() == Plan.Pass.REPEATED);
    }

    private void take(Entry entry) throws FailureException, InterruptedException {
        singleFile = entry.key().isEmpty();
        String key = singleFile ? plan.finder().keyOf(plan.source().tree().from()) : entry.key();
        if (singleFile && !plan.source().tree().takes(key)) {
            return;
        }
        anyFile |= entry instanceof Entry.File;
        switch (entry) {
            case Entry.File _
            when Keys.violation(key).isPresent() ->
                leaveOut(key, FileState.FAILED, "Its key " + Keys.violation(key).get());
            case Entry.File file when plan.isTooYoung(file) -> keepTwin(key);
            case Entry.File file
            when !Plan.compares(plan.skip(), plan.rules()) -> judge.queue(new FileJudge.Candidate(key, file), null);
            case Entry.File file -> {
                sourceAscends &= Entry.KEY_ORDER.compare(lastKey, key) < 0;
                lastKey = key;
                pending.add(new FileJudge.Candidate(key, file));
                if (pending.size() >= BATCH || due.passed()) {
                    decidePending();
                }
            }
            case Entry.Skipped skipped -> leaveOut(key, FileState.SKIPPED, skipped.reason());
            case Entry.Failed failed -> leaveOut(key, FileState.FAILED, failed.reason());
        }
    }

    private void leaveOut(String key, FileState state, String reason) throws InterruptedException {
        keepTwin(key);
        if (state == FileState.FAILED && unreadableAtSource == null) {
            unreadableAtSource = Keys.abbreviate(key) + ": " + reason;
        }
        sink.add(NewFile.Unsendable.of(key, state, reason));
    }

    private void keepTwin(String key) {
        if (seeksExtras()) {
            listed().extras.keepTree(key);
        }
    }

    /** The next request may take long, and what has been found should not wait for it. */
    private void flush() throws FailureException, InterruptedException {
        flushing.lockInterruptibly();
        try {
            decidePending();
            sink.flush();
        } finally {
            flushing.unlock();
        }
    }

    private void decidePending() throws FailureException, InterruptedException {
        List<FileJudge.Candidate> batch = List.copyOf(pending);
        pending.clear();
        if (batch.isEmpty()) {
            return;
        }
        if (plan.destination().browser().isEmpty()) {
            judge.judgeBlind(batch);
        } else if (singleFile || (plan.destination().tree().isLocal() && !seeksExtras())) {
            judge.judgeByLookingUp(batch);
        } else {
            Listed both = listed();
            List<FileJudge.Candidate> later = decideReached(batch, both);
            // Behind these come only higher keys, so going ahead would decide nothing sooner.
            while (!later.isEmpty() && sourceAscends && plan.source().tree().isLocal() && destinationIsSorted()) {
                sink.flush();
                both.listing.awaitMore();
                later = decideReached(later, both);
            }
            anyDeferred |= !later.isEmpty();
            both.index.defer(later.stream().map(FileJudge.Candidate::file).toList());
            decideDeferred(both);
        }
        due = EngineClock.SYSTEM.in(LINGER);
    }

    /** Decides the files whose keys the destination's listing has passed, and gives the others. */
    private List<FileJudge.Candidate> decideReached(List<FileJudge.Candidate> batch, Listed both)
            throws FailureException, InterruptedException {
        Optional<String> reached = reached(both);
        Map<Boolean, List<FileJudge.Candidate>> ready = batch.stream()
                .collect(Collectors.partitioningBy(
                        found -> reached.isEmpty() || Entry.KEY_ORDER.compare(found.key(), reached.get()) <= 0));
        decide(ready.getOrDefault(true, List.of()), both);
        return ready.getOrDefault(false, List.of());
    }

    /** A store that is not as sorted as it should be costs a copy a needless transfer, but would make a verify wrong. */
    private boolean destinationIsSorted() {
        return plan.destination().browser().orElseThrow().sorted()
                && plan.rules().mode() != Mode.VERIFY;
    }

    /** The key up to which the index has all that the destination has; empty if it has everything. */
    private Optional<String> reached(Listed both) {
        return both.listing.ended()
                ? Optional.empty()
                : Optional.of(destinationIsSorted() ? both.listing.reached() : "");
    }

    private void decideDeferred(Listed both) throws FailureException, InterruptedException {
        Optional<String> reached = reached(both);
        while (anyDeferred) {
            List<Entry.File> files = both.index.takeDeferred(reached.orElse(null), BATCH);
            decide(
                    files.stream()
                            .map(file -> new FileJudge.Candidate(file.key(), file))
                            .toList(),
                    both);
            if (files.size() < BATCH) {
                anyDeferred = reached.isPresent();
                return;
            }
        }
    }

    private void decide(List<FileJudge.Candidate> batch, Listed both) throws FailureException, InterruptedException {
        if (batch.isEmpty()) {
            return;
        }
        if (both.listing.ended() && !isComplete(both)) {
            judge.judgeBlind(batch);
            return;
        }
        Map<String, Entry.File> twins =
                both.index.match(batch.stream().map(FileJudge.Candidate::key).toList());
        if (plan.rules().mode() == Mode.SYNC
                && seeksExtras()
                && (plan.pass() == Plan.Pass.DELETING || !both.listing.ended())) {
            Consumer<String> keep = plan.pass() == Plan.Pass.DELETING ? both.extras::keepAlike : both.extras::keep;
            batch.stream()
                    .map(FileJudge.Candidate::key)
                    .filter(key -> !twins.containsKey(key))
                    .forEach(keep);
        }
        if (plan.pass() != Plan.Pass.DELETING) {
            judge.judge(batch, twins);
        }
    }

    /** Of a listing that has ended. A destination that refuses to list is as one that cannot, if the job can do without. */
    private boolean isComplete(Listed both) throws FailureException {
        Optional<Failure> failure = both.listing.failure();
        if (failure.isPresent() && (seeksExtras() || !(failure.get() instanceof Failure.Permanent))) {
            throw new FailureException(failure.get().after("The destination cannot be listed: "));
        }
        if (failure.isEmpty() && plan.rules().mode() == Mode.SYNC) {
            sink.destinationFiles(both.listing.files());
        }
        return failure.isEmpty();
    }

    private ScanResult dealWithExtras(Listed both) throws FailureException, InterruptedException {
        isComplete(both);
        Entry.Failed hidden = unreadableAtDestination.get();
        if (plan.rules().mode() == Mode.VERIFY) {
            both.extras.forEach(
                    extra -> sink.add(NewFile.Unsendable.of(extra.key(), FileState.FAILED, Mismatch.EXTRA)));
            return hidden == null ? ScanResult.COMPLETE : ScanResult.failed(describe(hidden));
        }
        long count = both.extras.count();
        if (count == 0 && hidden == null) {
            return ScanResult.COMPLETE;
        }
        Optional<String> objection = Optional.ofNullable(hidden)
                .map(Planner::describe)
                .or(() -> Optional.ofNullable(unreadableAtSource)
                        .map(what -> "the source's listing is incomplete, at " + what))
                .or(() -> Extras.objection(
                        count + plan.deleted(),
                        sink.destinationFiles(both.listing.files()),
                        !anyFile,
                        plan.rules().maxDelete()));
        if (objection.isPresent()) {
            return new ScanResult(ScanResult.Deletion.REFUSED, "Nothing was deleted: " + objection.get());
        }
        if (plan.pass() == Plan.Pass.REPEATED || (plan.pass() == Plan.Pass.FIRST && anyWork)) {
            return new ScanResult(ScanResult.Deletion.DUE, null);
        }
        sink.flush();
        both.extras.forEach(extra -> sink.add(Keys.violation(extra.key())
                .<NewFile>map(
                        why -> NewFile.Unsendable.of(extra.key(), FileState.SKIPPED, "Not deleted: its key " + why))
                .orElse(new NewFile.Extra(extra.key(), extra.size(), extra.version()))));
        return new ScanResult(ScanResult.Deletion.BEGUN, null);
    }

    private static String describe(Entry.Failed hidden) {
        return "the destination's listing is incomplete, at %s: %s"
                .formatted(Keys.abbreviate(hidden.key()), hidden.reason());
    }

    /** Next to a single file, the destination's other files are none of the job's business. */
    private boolean seeksExtras() {
        return plan.seeksExtras() && !singleFile;
    }

    private Listed listed() {
        if (listed == null) {
            ListingIndex index = indexes.get();
            var listing = new DestinationListing(
                    plan.destination(),
                    plan.destination().browser().orElseThrow(),
                    index,
                    failed -> unreadableAtDestination.compareAndSet(null, failed));
            listed = new Listed(index, listing, new Extras(index));
        }
        return listed;
    }
}
