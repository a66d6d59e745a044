package dev.sluice.concurrent.reactor;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The source of the toolkit's delays. A test passes its own, and moves time by hand. */
@FunctionalInterface
public interface Timers {
    /** Real time. One thread completes all of its futures, so what follows from them must not block. */
    Timers SYSTEM = delay -> new CompletableFuture<Duration>()
            .completeOnTimeout(delay, TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);

    /** A future that completes once the delay has passed. Cancelling it frees the timer. */
    CompletableFuture<?> after(Duration delay);
}
