package dev.sluice.lab;

import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.concurrent.routine.Routines;
import dev.sluice.engine.job.Rejection;
import dev.sluice.web.memory.MemoryBudget;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.core.Vertx;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.Collections;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** Many routines, each of which makes one UUID a step. */
@Path(Lab.ROOT + "/routines")
@Tag(name = Lab.TAG)
public class RoutinesRoute {
    private static final int MAX_ROUTINES = 100_000;
    private static final int MAX_RESULTS = 10_000_000;
    private static final int BYTES_PER_ROUTINE = 400;

    @Schema(name = "RoutinesRequest")
    public record Request(
            @Schema(minimum = "1", maximum = "" + MAX_ROUTINES, defaultValue = "1000", examples = "100000") @Nullable
            Integer routines,

            @Schema(
                    description = "Times routines, at most " + MAX_RESULTS,
                    minimum = "0",
                    defaultValue = "10",
                    examples = "10")
            @Nullable
            Integer steps) {}

    @Schema(name = "RoutinesReport")
    public record Report(
            @Schema(description = "How many UUIDs were made", examples = "1000000")
            long results,

            @Schema(examples = "900") long elapsedMs) {}

    private final Budget budget;
    private final Vertx vertx;

    RoutinesRoute(Vertx vertx, MemoryBudget memory) {
        this.budget = new Budget(2 * MAX_ROUTINES, "routines", memory);
        this.vertx = vertx;
    }

    @POST
    @RunOnVirtualThread
    @Operation(operationId = "runRoutines", summary = "Make UUIDs in many routines")
    public Report run(@Nullable Request body) throws InterruptedException {
        Request request = Lab.required("A JSON body", body);
        int count = Rejection.checkRange(
                "routines", Objects.requireNonNullElse(request.routines(), 1_000), 1, MAX_ROUTINES);
        int steps = Rejection.checkRange("steps", Objects.requireNonNullElse(request.steps(), 10), 0, MAX_RESULTS);
        Rejection.checkRange("routines times steps", (long) count * steps, 0, MAX_RESULTS);

        long start = System.nanoTime();
        try (var _ = budget.take(Math.max(count, MAX_ROUTINES / 100), BYTES_PER_ROUTINE);
                var routines = Routines.on(vertx)) {
            var ends = routines.<Integer, Integer>goAll(Collections.nCopies(count, 0), routine -> {
                if (routine.state() >= steps) {
                    routine.finish(routine.state());
                } else {
                    // Counted and dropped: ten million would not fit in the service's heap.
                    var _ = UUID.randomUUID();
                    routine.update(routine.state() + 1);
                }
            });
            long results = 0;
            for (CompletableFuture<Integer> end : ends) {
                results += Fibers.await(end);
            }
            return new Report(results, Lab.millisSince(start));
        }
    }
}
