package dev.sluice.remote.s3;

import dev.sluice.concurrent.flow.Gate;
import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.capability.Source;
import java.security.MessageDigest;
import java.util.Base64;

/**
 * S3 wants a body's digest before the body, so a large one is read twice. The first passes take turns at the cores: if
 * all ran at once, they would all end late, with the network idle until then.
 */
final class Hashing {
    private static final Lane CORES = new Gate(Math.max(2, Runtime.getRuntime().availableProcessors())).lane();

    private Hashing() {}

    /** Feeds a range of a source to each digest. The caller holds no slot. */
    static void digest(Source source, long offset, long length, MessageDigest... digests)
            throws FailureException, InterruptedException {
        try (var _ = CORES.take()) {
            source.digest(offset, length, digests);
        }
    }

    /** Finishes an MD5 as the Content-MD5 header has it. */
    static String contentMd5(MessageDigest md5) {
        return Base64.getEncoder().encodeToString(md5.digest());
    }
}
