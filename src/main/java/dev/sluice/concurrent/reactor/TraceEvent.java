package dev.sluice.concurrent.reactor;

import java.util.Set;

/**
 * One line of a reactor's trace.
 *
 * @param thread the name of the fiber, or of the event loop for a callback
 * @param site the code that called the reactor, as {@code File.java:line}
 */
public record TraceEvent(long tick, String thread, Kind kind, String site) {
    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    private static final Set<Class<?>> PLUMBING =
            Set.of(TraceEvent.class, Reactor.class, Turn.class, Fiber.class, Fibers.class);

    /** What happened. */
    public enum Kind {
        /** A callback or a new fiber was queued. */
        SCHEDULE,
        /** A fiber gave up its turn to wait. */
        YIELD,
        /** A fiber that had waited got its turn back. */
        RESUME
    }

    static TraceEvent here(long tick, Kind kind) {
        String site = STACK.walk(frames -> frames.filter(frame -> !PLUMBING.contains(frame.getDeclaringClass()))
                .findFirst()
                .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                .orElse("unknown"));
        return new TraceEvent(tick, Thread.currentThread().getName(), kind, site);
    }
}
