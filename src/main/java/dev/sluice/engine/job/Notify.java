package dev.sluice.engine.job;

/**
 * Who hears of a finished job.
 *
 * @param to a location on an {@code http} remote
 */
public record Notify(Location to) {
    public Notify {
        if (to == null) {
            throw Rejection.invalid("notify needs 'to', such as {\"to\": \"hooks:done\"}");
        }
    }
}
