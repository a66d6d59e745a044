package dev.sluice.remote.objects;

import dev.sluice.remote.Digests;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.capability.Content;
import dev.sluice.remote.limit.Throttle;
import dev.sluice.remote.wire.Body;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * A whole file for one request, with the digests that must be known before it is sent.
 *
 * @param sha256 in hex
 */
public record HashedBody(Body body, String sha256) {
    /** Also feeds the file to the checksums that the store wants. The caller holds no slot. */
    public static HashedBody of(Content content, LongConsumer progress, Throttle throttle, MessageDigest... checksums)
            throws FailureException, InterruptedException {
        MessageDigest sha256 = Digests.sha256();
        MessageDigest[] all = Arrays.copyOf(checksums, checksums.length + 1);
        all[checksums.length] = sha256;
        if (throttle.fitsInMemory(content.size())) {
            byte[] bytes = content.readAll();
            for (MessageDigest digest : all) {
                digest.update(bytes);
            }
            return new HashedBody(Body.of(bytes, progress), Digests.hex(sha256));
        }
        try (var _ = Hashing.takeCore()) {
            content.digest(all);
        }
        return new HashedBody(Body.of(content, progress), Digests.hex(sha256));
    }
}
