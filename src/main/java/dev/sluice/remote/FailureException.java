package dev.sluice.remote;

/** Carries a failure out of the steps of a transfer. It never leaves a {@link Remote}, whose callers get a value. */
public final class FailureException extends Exception {
    private final transient Failure failure;

    /** Has no stack trace: the failure says all that there is to say. */
    public FailureException(Failure failure) {
        super(failure.reason(), null, false, false);
        this.failure = failure;
    }

    public Failure failure() {
        return failure;
    }

    public <T> Result<T> result() {
        return new Result.Failed<>(failure);
    }
}
