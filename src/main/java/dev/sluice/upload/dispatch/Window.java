package dev.sluice.upload.dispatch;

import dev.sluice.concurrent.flow.Gate;
import dev.sluice.concurrent.flow.Lane;
import dev.sluice.concurrent.flow.Slot;
import dev.sluice.upload.queue.Activity;
import dev.sluice.upload.queue.Claim;
import dev.sluice.upload.queue.LaneId;
import dev.sluice.upload.queue.Outcome;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that one lane has claimed on this node. A file first waits to be admitted, which bounds how many are open
 * and hold buffers. Only then does it get a fiber, whose requests wait for their slots. After a failure it may stay a
 * little longer, with no fiber, until it is known whose fault that was.
 */
final class Window {
    /** So many files get in whatever the gates say, so that transfers which last for hours shut no other lane out. */
    private static final int RESERVED = 1;

    /** Made once, since cancelling would fill in a stack trace for every file. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    private static final CompletionException ADMITTED_ELSEWHERE = new CompletionException(new CancellationException());

    private static final ThreadFactory FIBERS =
            Thread.ofVirtual().name("sluice-transfer").factory();

    private final Set<Entry> entries = ConcurrentHashMap.newKeySet();
    private final LaneId lane;
    private final LongFunction<Lane> admission;
    private final Lane reserve = new Gate(RESERVED).lane();
    private final Recorder recorder;
    private final Totals totals;
    private final Runnable shrunk;
    private final AtomicInteger unadmitted = new AtomicInteger();
    private final AtomicInteger unsent = new AtomicInteger();

    /** {@code admission} gives the lane for a file's size. {@code shrunk} is told each time that a file has been admitted or has left. */
    Window(LaneId lane, LongFunction<Lane> admission, Recorder recorder, Totals totals, Runnable shrunk) {
        this.lane = lane;
        this.totals = totals;
        this.admission = admission;
        this.recorder = recorder;
        this.shrunk = shrunk;
    }

    void add(Transfer transfer) {
        var entry = new Entry(transfer);
        unadmitted.incrementAndGet();
        unsent.incrementAndGet();
        entries.add(entry);
        var _ = entry.admitted.whenComplete((slot, cancelled) -> {
            unadmitted.decrementAndGet();
            if (cancelled == null) {
                entry.start(slot);
                shrunk.run();
            } else {
                unsent.decrementAndGet();
                entry.outcome.complete(transfer.returned());
            }
        });
        var _ = entry.outcome.thenAccept(outcome -> leave(entry, outcome));
        ask(admission.apply(transfer.claim().size()), entry);
        ask(reserve, entry);
    }

    /** Stops these transfers and gives their files back. One that is just succeeding still counts as done. */
    void withdraw(Predicate<Claim> which) {
        entries.stream().filter(entry -> which.test(entry.transfer.claim())).forEach(Entry::withdraw);
    }

    /** Gives these files back, each once its open requests have ended. */
    void pause(Predicate<Claim> which) {
        entries.stream()
                .filter(entry -> which.test(entry.transfer.claim()) && !entry.transfer.pause())
                .forEach(Entry::withdraw);
    }

    int size() {
        return entries.size();
    }

    int unadmitted() {
        return unadmitted.get();
    }

    /** How many files may still want a slot. */
    int unsent() {
        return unsent.get();
    }

    Stream<Activity.Sending> sending() {
        return entries.stream().flatMap(entry -> entry.transfer.sending().stream());
    }

    /** The first gate to answer admits the file, and it leaves the other's queue. */
    private static void ask(Lane gate, Entry entry) {
        if (entry.admitted.isDone()) {
            return;
        }
        CompletableFuture<Slot> asked = gate.acquire();
        var _ = asked.thenAccept(slot -> {
            if (!entry.admitted.complete(slot)) {
                slot.close();
            }
        });
        var _ = entry.admitted.whenComplete((_, _) -> asked.completeExceptionally(ADMITTED_ELSEWHERE));
    }

    private void leave(Entry entry, Outcome outcome) {
        entry.transfer.end();
        totals.add(outcome);
        recorder.add(outcome);
        entries.remove(entry);
        if (entries.isEmpty()) {
            recorder.hurry();
        }
        shrunk.run();
    }

    private final class Entry {
        private final Transfer transfer;
        private final CompletableFuture<Slot> admitted = new CompletableFuture<>();
        private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
        private @Nullable Thread fiber;
        private volatile boolean withdrawn;
        private volatile boolean ran;

        Entry(Transfer transfer) {
            this.transfer = transfer;
        }

        synchronized void start(Slot slot) {
            fiber = FIBERS.newThread(() -> run(slot));
            fiber.start();
        }

        void withdraw() {
            if (!admitted.cancel(false)) {
                interrupt();
                returnIfWithdrawn();
            }
        }

        /** Interrupts once at most. A fiber that has yet to start sees the flag instead. */
        private synchronized void interrupt() {
            boolean first = !withdrawn;
            withdrawn = true;
            if (first && fiber != null) {
                fiber.interrupt();
            }
        }

        private void run(Slot slot) {
            try (slot) {
                if (!withdrawn) {
                    var _ = transfer.run(lane, () -> withdrawn).thenAccept(outcome::complete);
                }
            } catch (InterruptedException e) {
                withdrawn = true;
            } catch (RuntimeException | Error bug) {
                withdrawn = true;
                throw bug;
            } finally {
                unsent.decrementAndGet();
                ran = true;
                returnIfWithdrawn();
            }
        }

        /** A file that only waits for its verdict does not keep a cancel or a stop waiting. */
        private void returnIfWithdrawn() {
            if (withdrawn && ran) {
                outcome.complete(transfer.returned());
            }
        }
    }
}
