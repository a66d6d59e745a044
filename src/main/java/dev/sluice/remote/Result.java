package dev.sluice.remote;

/** How a call to a remote ended. */
public sealed interface Result<T> {
    /** It worked. */
    record Ok<T>(T value) implements Result<T> {}

    /** It did not. */
    record Failed<T>(Failure failure) implements Result<T> {}
}
