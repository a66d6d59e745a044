package dev.sluice.engine.queue.model;

import dev.sluice.engine.job.Skip;
import org.jspecify.annotations.Nullable;

/**
 * A file that this node may send.
 *
 * @param token never given to another claim
 * @param path where the file goes, below the remote's root
 * @param tenant for whom it goes there, as {@link dev.sluice.remote.settings.Place} has it
 * @param size as last seen
 * @param attempts how many are spent
 * @param delivered what was last delivered to this path; looked up for the {@code sent-*} modes only
 */
public record Claim(
        long token,
        String job,
        String key,
        String path,
        String tenant,
        Origin origin,
        long size,
        int attempts,
        Skip skip,
        @Nullable Delivery delivered) {

    /** Where the bytes are. */
    public sealed interface Origin {}

    /** In a file on a {@code file} remote. */
    public record OnRemote(String remote, String path) implements Origin {}

    /** In this node's spool. */
    public record InSpool(
            String name, String sha256, @Nullable String contentType) implements Origin {}
}
