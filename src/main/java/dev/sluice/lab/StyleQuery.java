package dev.sluice.lab;

import dev.sluice.engine.job.EnumNames;
import dev.sluice.engine.job.Rejection;
import jakarta.ws.rs.DefaultValue;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.jboss.resteasy.reactive.RestQuery;

/** What each of the styles takes. All is text, since Quarkus answers 404 to a parameter that it cannot convert. */
public record StyleQuery(
        @RestQuery
        @DefaultValue("1")
        @Parameter(
                description = "How many chains run side by side",
                example = "100",
                schema =
                        @Schema(
                                type = SchemaType.INTEGER,
                                defaultValue = "1",
                                minimum = "1",
                                maximum = "" + StyleQuery.MAX_CHAINS))
        String chains,

        @RestQuery
        @DefaultValue("tick")
        @Parameter(
                description = "What a step waits for: the next tick, or a call to this service",
                schema = @Schema(enumeration = {"tick", "http"}))
        String io,

        @RestQuery
        @DefaultValue("on")
        @Parameter(
                description = "Tracing costs more than the steps do, so turn it off to measure them",
                schema = @Schema(enumeration = {"on", "off"}))
        String trace) {
    static final int MAX_CHAINS = 10_000;

    private enum Io {
        TICK,
        HTTP
    }

    private enum Trace {
        ON,
        OFF
    }

    int chainCount() {
        try {
            return Rejection.checkRange("chains", Long.parseLong(chains), 1, MAX_CHAINS);
        } catch (NumberFormatException e) {
            throw Rejection.invalid("chains must be a whole number from 1 to " + MAX_CHAINS + ", not '" + chains + "'");
        }
    }

    boolean overHttp() {
        return EnumNames.parse(Io.class, "io", io) == Io.HTTP;
    }

    boolean traced() {
        return EnumNames.parse(Trace.class, "trace", trace) == Trace.ON;
    }
}
