package dev.sluice.engine.dispatch;

import dev.sluice.concurrent.flow.Flow;
import dev.sluice.concurrent.flow.Gate;
import dev.sluice.concurrent.flow.Lane;
import dev.sluice.concurrent.flow.Task;
import dev.sluice.concurrent.flow.Work;
import dev.sluice.engine.queue.model.Activity;
import dev.sluice.engine.queue.model.Claim;
import dev.sluice.engine.queue.model.Outcome;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * The files that one lane has claimed on this node, as the tasks of a flow. A file first waits to be admitted, which
 * bounds how many are open and hold buffers. Only then does it get a fiber, whose requests wait for their slots. After a
 * failure it may stay a little longer, with no fiber, until it is known whose fault that was.
 */
public final class TransferWindow {
    private static final Logger LOG = Logger.getLogger(TransferWindow.class);

    /** One file gets in whatever the gates say, so that transfers which last for hours shut no other lane out. */
    private final Lane reserve = new Gate(1).lane();

    private final Flow flow = Flow.collecting(reserve);
    private final Map<Transfer, Task<?>> tasks = new ConcurrentHashMap<>();
    private final Set<Transfer> unadmitted = ConcurrentHashMap.newKeySet();
    private final LongFunction<Lane> admission;
    private final Consumer<Outcome> ended;
    private final Runnable shrunk;

    /** {@code admission} gives the lane for a file's size. {@code shrunk} is told when a file has been admitted or has left. */
    TransferWindow(LongFunction<Lane> admission, Consumer<Outcome> ended, Runnable shrunk) {
        this.admission = admission;
        this.ended = ended;
        this.shrunk = shrunk;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task ends before its verdict, which then needs no slot.
    void add(Transfer transfer) {
        unadmitted.add(transfer);
        var work = Work.of(() -> {
            unadmitted.remove(transfer);
            shrunk.run();
            return transfer.run();
        });
        Task<CompletableFuture<Outcome>> task =
                flow.queue(work.via(admission.apply(transfer.claim().size()), reserve));
        tasks.put(transfer, task);
        var _ = task.result().thenCompose(verdict -> verdict).whenComplete((outcome, failure) -> {
            if (failure != null && !(failure.getCause() instanceof CancellationException)) {
                LOG.error("A transfer's outcome could not be decided", failure);
            }
            unadmitted.remove(transfer);
            transfer.end();
            ended.accept(failure == null ? outcome : transfer.returned());
            tasks.remove(transfer);
            shrunk.run();
        });
    }

    /** Stops these transfers and gives their files back. One that is just succeeding still counts as done. */
    public void withdraw(Predicate<Claim> which) {
        stop(transfer -> which.test(transfer.claim()));
    }

    /** Gives these files back, each once its open requests have ended. */
    void pause(Predicate<Claim> which) {
        stop(transfer -> which.test(transfer.claim()) && !transfer.pause());
    }

    int size() {
        return tasks.size();
    }

    int unadmitted() {
        return unadmitted.size();
    }

    /** How many files may still want a slot. */
    public int unsent() {
        return flow.unfinished();
    }

    public Stream<Activity.Sending> sending() {
        return tasks.keySet().stream().flatMap(transfer -> transfer.sending().stream());
    }

    private void stop(Predicate<Transfer> which) {
        tasks.forEach((transfer, task) -> {
            if (which.test(transfer)) {
                transfer.withdraw();
                task.cancel();
            }
        });
    }
}
