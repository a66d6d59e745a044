package dev.sluice.lab;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** What a run of one style did. */
public record StyleReport(
        @Schema(description = "The result of every chain", examples = "three-two-one-done")
        String result,

        @Schema(description = "The last tick. With io=tick it is 3, however many chains ran", examples = "3")
        long ticks,

        @Schema(examples = "2") long elapsedMs,

        @Schema(description = "The first " + StyleReport.MAX_EVENTS + " events")
        List<Event> trace) {
    static final int MAX_EVENTS = 1_000;

    /** One line of the trace. */
    @Schema(name = "StyleEvent")
    public record Event(
            @Schema(examples = "1") long tick,

            @Schema(description = "A fiber or an event loop", examples = "fiber-1")
            String thread,

            @Schema(
                    enumeration = {"schedule", "yield", "resume", "step"},
                    examples = "step")
            String event,

            @Schema(description = "A step's result, or else the call site", examples = "one-done")
            String detail) {}
}
