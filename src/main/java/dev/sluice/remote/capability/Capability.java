package dev.sluice.remote.capability;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Result;
import java.util.Optional;
import java.util.function.Consumer;

/** Something that a {@link dev.sluice.remote.Remote} may offer. That class states what all of their calls promise. */
public sealed interface Capability {
    /** Stores files. */
    non-sealed interface Write extends Capability {
        /**
         * Makes one try at storing a file. Success gives its SHA-256 in hex, and means that the remote acknowledged a
         * complete body from a source that did not change while it was read.
         */
        Result<String> put(Upload upload, Lane lane) throws InterruptedException;
    }

    /** Says what is at a path. */
    non-sealed interface Stat extends Capability {
        Result<Boolean> exists(String path, Lane lane) throws InterruptedException;
    }

    /** Gives the content of files. */
    non-sealed interface Read extends Capability {
        /** The version that a file has now; empty if there is nothing at the path. */
        Optional<Source> open(String path) throws FailureException;
    }

    /** Finds the files below a path, which is empty for the root. */
    non-sealed interface Browse extends Capability {
        /** What tells the folder or file at a path from any that may take its place; empty if there is nothing. */
        Optional<Object> identify(String path) throws FailureException;

        /** Whether there is anything below a path. A file counts as present. */
        Presence presence(String path);

        /**
         * Reports each selected file once, as it is found, and keeps none in memory. If the path is a file's, that has
         * the empty key. A failure with one file is reported as its entry.
         *
         * @throws FailureException if the listing as a whole cannot go on
         */
        void list(String path, Entry.Selection selection, Consumer<Entry> found) throws FailureException;

        /** The entry that a listing of this path would have for one key, or a failed one. */
        Entry entry(String path, String key);

        /** A mount that has dropped is empty or gone. */
        enum Presence {
            PRESENT,
            EMPTY,
            GONE
        }
    }

    /** Leaves parts behind when a transfer is not finished. */
    non-sealed interface Multipart extends Capability {
        /** Drops an unfinished upload's parts. Success says whether there was such an upload. */
        Result<Boolean> abort(String path, String uploadId, Lane lane) throws InterruptedException;
    }

    non-sealed interface Webhooks extends Capability {
        /** Posts an event, signed if the remote has a secret. Success gives the status code. */
        Result<Integer> post(String path, String eventId, byte[] json, Lane lane) throws InterruptedException;
    }

    /** Answers the calls of pages. */
    non-sealed interface Query extends Capability {
        /**
         * Makes one GET. Any answer is a success, but for a failure of the remote itself, and one whose body is
         * longer than {@code maxBytes}. It waits only through the await bridge, so a reactor's fiber may call it.
         *
         * @param pathAndQuery below the remote's URL, already percent-encoded
         */
        Result<Answer> get(String pathAndQuery, int maxBytes, Lane lane) throws InterruptedException;

        /** What a GET gave. The content type is empty if the remote named none. */
        @SuppressWarnings("ArrayRecordComponent") // Handed over once, and never compared.
        record Answer(int status, String contentType, byte[] body) {}
    }
}
