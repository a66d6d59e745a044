package dev.sluice.lab;

import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

/** Three steps as a Uni chain. Nothing waits, and the steps are flat, but each sees only the result before it. */
@Path(Lab.ROOT + "/styles/uni")
@Tag(name = Lab.TAG)
public class UniStyle {
    private final StyleRuns runs;

    UniStyle(StyleRuns runs) {
        this.runs = runs;
    }

    @GET
    @Operation(operationId = "runUniStyle", summary = "Run three steps as a Uni chain")
    public Uni<StyleReport> run(@BeanParam StyleQuery query) {
        return Uni.createFrom()
                .completionStage(() -> runs.run(query, steps -> chain(steps).subscribeAsCompletionStage()));
    }

    private static Uni<String> chain(Steps steps) {
        return steps.prependUni("one", "done")
                .chain(one -> steps.prependUni("two", one))
                .chain(two -> steps.prependUni("three", two));
    }
}
