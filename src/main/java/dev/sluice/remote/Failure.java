package dev.sluice.remote;

/** Why a call to a remote failed, sorted by what to do about it. */
public sealed interface Failure {
    /** One short line for a person, free of secrets. */
    String reason();

    /** The remote's trouble, not the file's. It spends none of the file's attempts, and the throttle has reacted. */
    sealed interface Trouble extends Failure {}

    /** The remote asks for less: 429, 503, SlowDown. */
    record Busy(String reason) implements Trouble {}

    /** The remote cannot be reached, or is full. That may pass by itself. */
    record Down(String reason) implements Trouble {}

    /** The remote refuses us as configured: credentials, bucket, region, clock or certificate. Someone must act. */
    record Refused(String reason) implements Trouble {}

    /** Another try may work, and costs one attempt: a 500, a reset mid-request, a source that changed. */
    record Retryable(String reason) implements Failure {}

    /** Another try would end the same way. */
    record Hopeless(String reason) implements Failure {}
}
