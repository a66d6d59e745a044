package dev.sluice.remote.wire;

import java.util.Map;

/**
 * One HTTP request.
 *
 * @param target the path from the server's root and any query, percent-encoded
 * @param maxReply how many bytes of the answer's body to take; a longer one is cut there
 * @param timeout how long the answer may take; a body that is slower is cut too
 */
public record Request(
        String method, String target, Map<String, String> headers, Body body, int maxReply, ReplyTimeout timeout) {
    private static final int ENOUGH_FOR_AN_ERROR = 64 << 10;

    /** A request whose answer says little. */
    public Request(String method, String target, Map<String, String> headers, Body body) {
        this(method, target, headers, body, ENOUGH_FOR_AN_ERROR, ReplyTimeout.SHORT);
    }

    /** A request with no headers or body of its own, whose answer says little. */
    public Request(String method, String target) {
        this(method, target, Map.of(), Body.none());
    }

    public Request with(ReplyTimeout otherTimeout) {
        return new Request(method, target, headers, body, maxReply, otherTimeout);
    }

    Request to(String otherTarget) {
        return new Request(method, otherTarget, headers, body, maxReply, timeout);
    }

    /** Leaves out the headers and the query, which may be secret. */
    @Override
    public String toString() {
        return method + " " + target.split("\\?", 2)[0];
    }
}
