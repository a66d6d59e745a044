package dev.sluice.upload.dispatch;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.concurrent.flow.Slot;
import dev.sluice.upload.queue.Activity;
import dev.sluice.upload.queue.Claim;
import dev.sluice.upload.queue.Outcome;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that one lane has claimed on this node. A file first waits to be admitted, which bounds how many are open
 * and hold buffers. Only then does it get a fiber, whose requests wait for their slots.
 */
final class Window {
    private static final ThreadFactory FIBERS =
            Thread.ofVirtual().name("sluice-transfer").factory();

    private final Set<Entry> entries = ConcurrentHashMap.newKeySet();
    private final AtomicInteger unadmitted = new AtomicInteger();
    private final Lane admission;
    private final Recorder recorder;
    private final Totals totals;
    private final Runnable shrunk;

    /** {@code shrunk} is told each time that a file has been admitted or has left. */
    Window(Lane admission, Recorder recorder, Totals totals, Runnable shrunk) {
        this.totals = totals;
        this.admission = admission;
        this.recorder = recorder;
        this.shrunk = shrunk;
    }

    void add(Transfer transfer) {
        var entry = new Entry(transfer, admission.acquire());
        unadmitted.incrementAndGet();
        entries.add(entry);
        var _ = entry.admitted.whenComplete((slot, cancelled) -> {
            unadmitted.decrementAndGet();
            if (cancelled == null) {
                entry.start(slot);
                shrunk.run();
            } else {
                leave(entry, transfer.returned());
            }
        });
    }

    /** Stops these transfers and gives their files back. One that is just succeeding still counts as done. */
    void withdraw(Predicate<Claim> which) {
        for (Entry entry : entries) {
            if (which.test(entry.transfer.claim()) && !entry.admitted.cancel(false)) {
                entry.interrupt();
            }
        }
    }

    int size() {
        return entries.size();
    }

    int unadmitted() {
        return unadmitted.get();
    }

    Stream<Activity.Sending> sending() {
        return entries.stream().flatMap(entry -> entry.transfer.sending().stream());
    }

    private void leave(Entry entry, Outcome outcome) {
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
        private final CompletableFuture<Slot> admitted;
        private @Nullable Thread fiber;
        private volatile boolean withdrawn;

        Entry(Transfer transfer, CompletableFuture<Slot> admitted) {
            this.transfer = transfer;
            this.admitted = admitted;
        }

        synchronized void start(Slot slot) {
            fiber = FIBERS.newThread(() -> run(slot));
            fiber.start();
        }

        /** Interrupts once at most. A fiber that has yet to start sees the flag instead. */
        synchronized void interrupt() {
            boolean first = !withdrawn;
            withdrawn = true;
            if (first && fiber != null) {
                fiber.interrupt();
            }
        }

        private void run(Slot slot) {
            Outcome outcome = transfer.returned();
            try (slot) {
                outcome = withdrawn ? outcome : transfer.run();
                // An interrupt can surface as a failure to read, which must not cost the file an attempt.
                if (withdrawn && !(outcome instanceof Outcome.Done)) {
                    outcome = transfer.returned();
                }
            } catch (InterruptedException e) {
                outcome = transfer.returned();
            } finally {
                leave(this, outcome);
            }
        }
    }
}
