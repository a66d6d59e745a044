package dev.sluice.lab;

import dev.sluice.concurrent.reactor.Fibers;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

/** Three steps as plain statements. Each parks its fiber, and no thread waits. */
@Path(Lab.ROOT + "/styles/sequential")
@Tag(name = Lab.TAG)
public class SequentialStyle {
    private final StyleRuns runs;

    SequentialStyle(StyleRuns runs) {
        this.runs = runs;
    }

    @GET
    @RunOnVirtualThread
    @Operation(operationId = "runSequentialStyle", summary = "Run three steps as sequential code on a fiber")
    public StyleReport run(@BeanParam StyleQuery query) throws InterruptedException {
        return Fibers.await(runs.run(
                query, steps -> steps.reactor().fiber(() -> chain(steps)).result()));
    }

    private static String chain(Steps steps) throws InterruptedException {
        String one = steps.prependAndWait("one", "done");
        String two = steps.prependAndWait("two", one);
        return steps.prependAndWait("three", two);
    }
}
