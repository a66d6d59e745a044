package dev.sluice.lab;

import io.smallrye.common.annotation.NonBlocking;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The far end of a step with {@code io=http}. */
@Path(StepRoute.PATH)
@Tag(name = Lab.TAG)
public class StepRoute {
    static final String PATH = Lab.ROOT + "/step";

    /** The input, behind the prefix. */
    @Schema(name = "StepResult")
    public record Result(@Schema(examples = "one-done") String result) {}

    @GET
    @NonBlocking
    @Operation(operationId = "takeStep", summary = "Take one step, as the styles do with io=http")
    public Result prepend(
            @RestQuery @Parameter(required = true, example = "one") @Nullable String prefix,
            @RestQuery @Parameter(required = true, example = "done") @Nullable String input) {
        return new Result(Steps.prefixed(Lab.required("prefix", prefix), Lab.required("input", input)));
    }
}
