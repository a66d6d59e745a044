package dev.sluice.lab;

import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

/** Three steps as nested callbacks. Nothing waits, and each step lives inside the one before. */
@Path(Lab.ROOT + "/styles/callbacks")
@Tag(name = Lab.TAG)
public class CallbackStyle {
    private final StyleRuns runs;

    CallbackStyle(StyleRuns runs) {
        this.runs = runs;
    }

    @GET
    @Operation(operationId = "runCallbackStyle", summary = "Run three steps as nested callbacks")
    public CompletionStage<StyleReport> run(@BeanParam StyleQuery query) {
        return runs.run(query, steps -> {
            var result = new CompletableFuture<String>();
            steps.prepend("one", "done", one -> {
                steps.prepend("two", one, two -> {
                    steps.prepend("three", two, three -> {
                        result.complete(three);
                    });
                });
            });
            return result;
        });
    }
}
