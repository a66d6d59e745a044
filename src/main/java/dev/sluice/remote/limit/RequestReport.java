package dev.sluice.remote.limit;

import dev.sluice.remote.Failure;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One finished request, for metrics.
 *
 * @param duration from the end of its wait for a slot
 * @param bytes of its body that were sent
 */
public record RequestReport(Duration duration, long bytes, Outcome outcome) {
    /** Success, a kind of {@link Failure}, or cut short on our side: by a cancel, a changed source or a lost lease. */
    public enum Outcome {
        OK,
        BUSY,
        DOWN,
        REFUSED,
        RETRYABLE,
        PERMANENT,
        CUT;

        /** As the metrics spell it, which must not change. */
        public String label() {
            return this == PERMANENT ? "hopeless" : name().toLowerCase(Locale.ROOT);
        }

        static Outcome of(@Nullable Failure failure) {
            return switch (failure) {
                case null -> OK;
                case Failure.Busy _ -> BUSY;
                case Failure.Down _ -> DOWN;
                case Failure.Refused _ -> REFUSED;
                case Failure.Retryable _ -> RETRYABLE;
                case Failure.Permanent _ -> PERMANENT;
            };
        }
    }
}
