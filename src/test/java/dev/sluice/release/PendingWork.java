package dev.sluice.release;

import java.util.List;
import java.util.Map;

/**
 * What callers and remotes had seen of a release when it was killed.
 *
 * @param jobs the jobs' ids, by their parts in {@link ReleaseRecorder}
 * @param delivered the paths of those files of the queued job that were done
 * @param idempotencyKey of the request for the single file, which had no answer
 * @param addresses as {@link Installation#addresses}
 * @param sourceVersion of {@code big/resumed.bin}
 */
record PendingWork(
        Map<String, String> jobs,
        List<String> delivered,
        String idempotencyKey,
        String webhookId,
        String webhookBody,
        Map<String, String> addresses,
        String sourceVersion) {}
