package dev.sluice.remote.capability;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.ParallelSteps;
import dev.sluice.remote.Result;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Something that a {@link dev.sluice.remote.Remote} may offer. That class states what all of their calls promise. */
public sealed interface Capability {
    /** Stores files. */
    non-sealed interface Write extends Capability {
        /**
         * Makes one try at storing a file. Success means that the remote acknowledged a complete body from a source
         * that did not change while it was read.
         */
        Result<Receipt> put(Upload upload, Lane lane) throws InterruptedException;

        /** Whether it may be serving a folder, and empty a file there as soon as a write to it starts. */
        default boolean writesInPlace() {
            return false;
        }

        /** Why {@link Upload#fields} with these names cannot be sent, if they cannot. */
        default Optional<String> objectionTo(Set<String> fields) {
            return fields.isEmpty()
                    ? Optional.empty()
                    : Optional.of("a job's fields need an http remote with a form-field");
        }
    }

    /** Says what is at a path. */
    non-sealed interface Stat extends Capability {
        Result<Boolean> exists(String path, Lane lane) throws InterruptedException;
    }

    /** Gives the content of files. */
    non-sealed interface Read extends Capability {
        /**
         * The version that a file has now; empty if there is nothing at the path. It is read through this lane.
         *
         * @param expectedSize a guess. A file that is small, and expected to be, may be read at once into memory
         */
        Optional<Source> open(String path, long expectedSize, Lane lane) throws FailureException, InterruptedException;

        /** What a listing would say of one path, under this key; empty if there is nothing. */
        default Optional<Entry> entry(String path, String key, Lane lane)
                throws FailureException, InterruptedException {
            return open(path, Long.MAX_VALUE, lane)
                    .map(file -> new Entry.File(key, file.size(), file.modified(), file.version(), null));
        }

        /**
         * Whether a file is still the version that an earlier {@link Entry}, {@link Source} or {@link Receipt} of
         * this remote had. The three need not spell one version alike.
         */
        default boolean isVersion(String earlier, Entry.File now) {
            return earlier.equals(now.version());
        }
    }

    /** Finds the files below a path, which is empty for the root. */
    non-sealed interface Browse extends Capability {
        /**
         * Reports each selected file as it is found, with no slot held, and keeps none in memory. If the path is a
         * file's, that has the empty key. A failure with one file or folder is reported as its entry. It returns only
         * when the listing is complete.
         *
         * @return whether there is anything at the path, if only an empty folder
         * @throws FailureException if the listing as a whole cannot go on
         */
        boolean list(String path, Entry.Selection selection, Entry.Sink found, Requester requester)
                throws FailureException, InterruptedException;

        /** Whether keys come in the order of their UTF-8 bytes. Nothing may be deleted on the strength of that. */
        default boolean sorted() {
            return false;
        }

        /** Whether a listing gives the time that a file was stored with, and never that of its arrival. */
        default boolean listsOwnTimes() {
            return false;
        }

        /** Whether a folder is still there when its last file has gone. */
        default boolean keepsEmptyFolders() {
            return false;
        }

        /** Whether each {@link Entry.File#md5} is known to be of the content. */
        default boolean listsTrueMd5s() {
            return false;
        }
    }

    /** Removes files. */
    non-sealed interface Delete extends Capability {
        /** Removes a file only if it is still this version, as an {@link Entry} or a {@link Source} had it. */
        Result<Deletion> delete(String path, String version, Lane lane) throws InterruptedException;

        /** Removes the folders of a deleted file that are now empty, up to but not including {@code top}. */
        default void removeEmptyFolders(String path, String top) {}

        /** What was found at the path. */
        enum Deletion {
            DELETED,
            ABSENT,
            CHANGED
        }
    }

    /** Is a folder of this machine: reading it takes no request, and it can drop as a mount does. */
    non-sealed interface Mount extends Capability {
        /** As {@link Read#open}, on any thread. */
        Optional<Source> open(String path) throws FailureException;

        /** What tells the folder or file at a path from any that may take its place; empty if there is nothing. */
        Optional<Object> identify(String path) throws FailureException;

        /** Whether there is anything below a path. A file counts as present. */
        Presence presence(String path);

        /**
         * Does something while a file also has a second name, and says false if that has removed the
         * file, which is then put back. If there is no file, or it can have no second name, the work is done unguarded.
         */
        boolean survives(String path, ParallelSteps.Step work) throws FailureException, InterruptedException;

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
         * too long. It waits only through the await bridge, so a reactor's fiber may call it.
         */
        Result<Answer> get(Get get, Lane lane) throws InterruptedException;

        /** The names, in lower case, of the headers of a page's request that go with its calls. */
        Set<String> passHeaders();

        /**
         * What to ask for.
         *
         * @param pathAndQuery below the remote's URL, already percent-encoded
         * @param headers the visitor's, which replace any of the same name in the remote's settings
         * @param optional whether a 401 or a 503 is to be taken as about this one address, and not the remote
         */
        record Get(String pathAndQuery, int maxBytes, Map<String, String> headers, boolean optional) {
            public Get(String pathAndQuery, int maxBytes) {
                this(pathAndQuery, maxBytes, Map.of(), false);
            }

            /** Leaves out the query and the headers, which may be secret. */
            @Override
            public String toString() {
                return "GET " + pathAndQuery.split("\\?", 2)[0];
            }
        }

        /**
         * What a GET gave. The content type is empty if the remote named none.
         *
         * @param shareable whether its headers let a shared cache give it to others who ask the same
         */
        @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
        record Answer(int status, String contentType, byte[] body, boolean shareable) {}
    }
}
