package dev.sluice.remote;

import java.util.function.Function;

/** How a call to a remote ended. */
public sealed interface Result<T> {

    record Ok<T>(T value) implements Result<T> {}

    record Failed<T>(Failure failure) implements Result<T> {}

    /** Another value in place of a success's; a failure stays as it is. */
    default <U> Result<U> map(Function<T, U> change) {
        return switch (this) {
            case Ok<T>(T value) -> new Ok<>(change.apply(value));
            case Failed<T>(Failure failure) -> new Failed<>(failure);
        };
    }

    /** The value, for a step in a longer piece of work that cannot go on without it. */
    default T orThrow() throws FailureException {
        return switch (this) {
            case Ok<T>(T value) -> value;
            case Failed<T>(Failure failure) -> throw new FailureException(failure);
        };
    }
}
