package dev.sluice.remote;

import dev.sluice.concurrent.flow.Lane;

/**
 * A named place with credentials and a limit.
 *
 * <p>The caller guarantees that it is a fiber, that the lane belongs to this remote's gate, that a path is a valid key,
 * and that no two calls write one path at once. An implementation takes one slot from the lane for each request, never
 * waits for a slot while it holds one, and tells its throttle how each request ended. A call returns, or throws {@link
 * InterruptedException}, only when none of its requests is open any more.
 */
public interface Remote extends AutoCloseable {
    /** What the operator configured. */
    RemoteSettings settings();

    /** The owner of this remote's gate. */
    Throttle throttle();

    /**
     * Makes one try at storing a file. Success gives its SHA-256 in hex, and means that the remote acknowledged a
     * complete body from a source that did not change while it was read.
     */
    Result<String> put(Upload upload, Lane lane) throws InterruptedException;

    /** Asks whether the remote has a file at this path. */
    Result<Boolean> exists(String path, Lane lane) throws InterruptedException;

    /** Tries the address and the credentials without storing anything. Success says, for a person, what was found. */
    Result<String> check(Lane lane) throws InterruptedException;

    @Override
    void close();

    /** A remote that takes webhooks. */
    interface Webhooks {
        /** Posts an event, signed if the remote has a secret. Success gives the status code. */
        Result<Integer> post(String path, String eventId, byte[] json, Lane lane) throws InterruptedException;
    }

    /** A remote that pages can read from. */
    interface Reads {
        /**
         * Makes one GET. Any answer is a success, but for one that shows the remote's trouble, and one whose body is
         * longer than {@code maxBytes}. It waits only through the await bridge, so a reactor's fiber may call it.
         *
         * @param pathAndQuery below the remote's URL, already percent-encoded
         */
        Result<Answer> get(String pathAndQuery, int maxBytes, Lane lane) throws InterruptedException;

        /** What a GET gave. The content type is empty if the remote named none. */
        @SuppressWarnings("ArrayRecordComponent") // Handed over once, and never compared.
        record Answer(int status, String contentType, byte[] body) {}
    }

    /** A remote on which an unfinished transfer leaves parts behind. */
    interface Multipart {
        /** Drops an unfinished upload's parts. Success says whether there was such an upload. */
        Result<Boolean> abort(String path, String uploadId, Lane lane) throws InterruptedException;
    }
}
