package dev.sluice.upload.queue;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Requests that were committed together with the change that calls for them, and are made at least once. */
public interface OutboxStore {
    /** Takes a remote's due letters until the lease holds {@code most}, and returns all that it holds. */
    Due claim(Lease lease, String remote, int most);

    /** Drops a letter, delivered or given up. */
    void remove(Lease lease, Letter letter);

    /** Counts an attempt, and gives the letter back until then. */
    void postpone(Lease lease, Letter letter, Instant until);

    /** The letters to send now, and when the next of the others is due. */
    record Due(List<Letter> letters, @Nullable Instant next) {}

    /** One request to make, to a path below its remote's root. */
    record Letter(long id, String path, int attempts, Content content) {}

    /** What a letter asks for. */
    sealed interface Content {}

    /** Post a finished job. */
    record Webhook(String eventId, String json) implements Content {}

    /** Drop the parts of an unfinished upload. */
    record Abort(String uploadId) implements Content {}
}
