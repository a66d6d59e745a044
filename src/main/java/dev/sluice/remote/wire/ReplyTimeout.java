package dev.sluice.remote.wire;

import java.time.Duration;

/** How long a request's answer may take, in multiples of the endpoint's stall timeout. */
public enum ReplyTimeout {
    /** For an answer whose status says all that matters. */
    SHORT(1, 2),

    /** For a server that sends its status, and then blanks for as long as it works. */
    LONG_BODY(1, 30),

    /** For a server that sends nothing for as long as it works. */
    LONG_SILENCE(30, 2),

    /** For a caller that interrupts the request at a deadline of its own. */
    CALLERS_DEADLINE(1, Integer.MAX_VALUE);

    private static final int OF_INTERIM_RESPONSES = 30;

    private final int ofSilence;
    private final int ofBody;

    ReplyTimeout(int ofSilence, int ofBody) {
        this.ofSilence = ofSilence;
        this.ofBody = ofBody;
    }

    /** How long interim responses count as progress. */
    static Duration forInterimResponses(Duration stallTimeout) {
        return stallTimeout.multipliedBy(OF_INTERIM_RESPONSES);
    }

    /** How long the server may be silent between the request and its status. */
    Duration forSilence(Duration stallTimeout) {
        return stallTimeout.multipliedBy(ofSilence);
    }

    /** How long the answer's body may take, however steadily it comes. */
    Duration forBody(Duration stallTimeout) {
        return stallTimeout.multipliedBy(ofBody);
    }
}
