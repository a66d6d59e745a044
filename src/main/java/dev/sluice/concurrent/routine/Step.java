package dev.sluice.concurrent.routine;

import org.jspecify.annotations.Nullable;

/** One unit of a routine's work. It runs on an event loop, so it must be short and must never block. */
@FunctionalInterface
public interface Step<S, R extends @Nullable Object> {
    /** Takes one step. Whatever it throws ends this routine, and no other. */
    void take(Routine<S, R> routine) throws Exception;
}
