package dev.sluice.upload.dispatch;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.concurrent.flow.Slot;
import dev.sluice.upload.queue.Activity;
import dev.sluice.upload.queue.Claim;
import dev.sluice.upload.queue.Outcome;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The files that one lane has claimed on this node, each on its own fiber. A file first waits to be admitted, which
 * bounds how many are open and hold buffers, and then its requests wait for their slots.
 */
final class Window {
    private final Map<Transfer, Thread> fibers = new ConcurrentHashMap<>();
    private final Set<Transfer> withdrawn = ConcurrentHashMap.newKeySet();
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
        Thread fiber = Thread.ofVirtual().name("sluice-transfer").unstarted(() -> run(transfer));
        unadmitted.incrementAndGet();
        fibers.put(transfer, fiber);
        fiber.start();
    }

    /** Stops these transfers and gives their files back. One that is just succeeding still counts as done. */
    void withdraw(Predicate<Claim> which) {
        // The fiber removes itself from the map first and from the set second, so the set cannot be left with it.
        for (Transfer transfer : fibers.keySet()) {
            if (which.test(transfer.claim())) {
                fibers.computeIfPresent(transfer, (_, fiber) -> {
                    if (withdrawn.add(transfer)) {
                        fiber.interrupt();
                    }
                    return fiber;
                });
            }
        }
    }

    int size() {
        return fibers.size();
    }

    int unadmitted() {
        return unadmitted.get();
    }

    Stream<Activity.Sending> sending() {
        return fibers.keySet().stream().flatMap(transfer -> transfer.sending().stream());
    }

    private void run(Transfer transfer) {
        Outcome outcome = transfer.returned();
        try (Slot _ = admit()) {
            outcome = transfer.run();
            // An interrupt can surface as a failure to read, which must not cost the file an attempt.
            if (withdrawn.contains(transfer) && !(outcome instanceof Outcome.Done)) {
                outcome = transfer.returned();
            }
        } catch (InterruptedException e) {
            outcome = transfer.returned();
        } finally {
            totals.add(outcome);
            recorder.add(outcome);
            fibers.remove(transfer);
            withdrawn.remove(transfer);
            if (fibers.isEmpty()) {
                recorder.hurry();
            }
            shrunk.run();
        }
    }

    private Slot admit() throws InterruptedException {
        try {
            return admission.take();
        } finally {
            unadmitted.decrementAndGet();
            shrunk.run();
        }
    }
}
