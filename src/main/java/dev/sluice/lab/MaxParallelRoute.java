package dev.sluice.lab;

import dev.sluice.concurrent.flow.Flow;
import dev.sluice.concurrent.flow.Task;
import dev.sluice.concurrent.flow.Work;
import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.concurrent.reactor.Reactor;
import dev.sluice.engine.job.EnumNames;
import dev.sluice.engine.job.Rejection;
import dev.sluice.web.memory.MemoryBudget;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.core.Vertx;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** Timers in a flow, to show that it is a pool, and why a callback must queue where a fiber may add. */
@Path(Lab.ROOT + "/max-parallel")
@Tag(name = Lab.TAG)
public class MaxParallelRoute {
    private static final int MAX_TASKS = 1_000;
    private static final int MAX_MILLIS = 30_000;
    private static final int BYTES_PER_TASK = 4 << 10;

    @Schema(name = "MaxParallelRequest")
    public record Request(
            @Schema(required = true, minimum = "1", maximum = "" + MAX_TASKS, examples = "2") @Nullable
            Integer maxParallel,

            @Schema(
                    required = true,
                    maxItems = MAX_TASKS,
                    examples = "[1000, 2000, 3000]",
                    description =
                            "How long each task takes. None, nor their sum over maxParallel, may exceed " + MAX_MILLIS)
            @Nullable
            List<@Nullable Integer> durationsMs,

            @Schema(
                    enumeration = {"add", "queue"},
                    defaultValue = "add")
            @Nullable
            String via,

            @Schema(
                    enumeration = {"fiber", "callback"},
                    defaultValue = "fiber")
            @Nullable
            String producer) {}

    /** When each task ran, in the order of the request. */
    @Schema(name = "MaxParallelReport")
    public record Report(
            @Schema(examples = "4003") long elapsedMs,

            @Schema(description = "The most tasks that ran at once", examples = "2")
            int peak,

            List<Span> tasks) {}

    /** One task's time, counted from the start of the run. */
    @Schema(name = "TaskSpan")
    public record Span(
            @Schema(examples = "1001") long startMs,
            @Schema(examples = "4002") long endMs) {}

    private enum Via {
        ADD,
        QUEUE
    }

    private enum Producer {
        FIBER,
        CALLBACK
    }

    private final Budget budget;
    private final Vertx vertx;

    MaxParallelRoute(Vertx vertx, MemoryBudget memory) {
        this.budget = new Budget(20 * MAX_TASKS, "tasks", memory);
        this.vertx = vertx;
    }

    @POST
    @RunOnVirtualThread
    @Operation(
            operationId = "runMaxParallel",
            summary = "Run timed tasks under a limit",
            description = "A callback cannot wait, so one that adds past the limit gets 400 with the flow's error.")
    public Report run(@Nullable Request body) throws InterruptedException {
        Request request = Lab.required("A JSON body", body);
        int limit =
                Rejection.checkRange("maxParallel", Lab.required("maxParallel", request.maxParallel()), 1, MAX_TASKS);
        List<Duration> durations = durations(Lab.required("durationsMs", request.durationsMs()), limit);
        Via via = EnumNames.parse(Via.class, "via", Objects.requireNonNullElse(request.via(), "add"));
        Producer producer =
                EnumNames.parse(Producer.class, "producer", Objects.requireNonNullElse(request.producer(), "fiber"));

        var reactor = Reactor.on(vertx);
        try (var _ = budget.take(durations.size(), BYTES_PER_TASK)) {
            return Fibers.await(reactor.call(() -> {
                try (var flow = Flow.failFast(limit)) {
                    var run = new Run(flow, via);
                    switch (producer) {
                        case FIBER -> run.produce(durations);
                        case CALLBACK -> reactor.later(() -> run.produce(durations));
                    }
                    flow.forceWait();
                    return run.report();
                }
            }));
        }
    }

    private static List<Duration> durations(List<@Nullable Integer> millis, int limit) {
        Rejection.checkRange("The number of durationsMs", millis.size(), 0, MAX_TASKS);
        var durations = new ArrayList<Duration>();
        for (Integer each : millis) {
            durations.add(Duration.ofMillis(Rejection.checkRange(
                    "Each of durationsMs", Lab.required("Each of durationsMs", each), 0, MAX_MILLIS)));
        }
        long sum = durations.stream().mapToLong(Duration::toMillis).sum();
        Rejection.checkRange("The sum of durationsMs over maxParallel", sum / limit, 0, MAX_MILLIS);
        return durations;
    }

    /** Its producer and its tasks all take turns on one reactor, so it needs no lock. */
    private static final class Run {
        private final long start = System.nanoTime();
        private final List<Task<Span>> tasks = new ArrayList<>();
        private final Flow flow;
        private final Via via;
        private int running;
        private int peak;

        Run(Flow flow, Via via) {
            this.flow = flow;
            this.via = via;
        }

        void produce(List<Duration> durations) {
            try {
                for (Duration duration : durations) {
                    Work<Span> work = Work.of(() -> sleep(duration));
                    tasks.add(via == Via.ADD ? flow.add(work) : flow.queue(work));
                }
            } catch (IllegalStateException pastTheLimit) {
                throw Rejection.invalid(Objects.requireNonNull(pastTheLimit.getMessage()));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            flow.doneAdding();
        }

        Report report() {
            List<Span> spans = tasks.stream().map(task -> task.result().join()).toList();
            return new Report(Lab.millisSince(start), peak, spans);
        }

        private Span sleep(Duration duration) throws InterruptedException {
            long startMs = Lab.millisSince(start);
            running++;
            peak = Math.max(peak, running);
            Fibers.sleep(duration);
            running--;
            return new Span(startMs, Lab.millisSince(start));
        }
    }
}
