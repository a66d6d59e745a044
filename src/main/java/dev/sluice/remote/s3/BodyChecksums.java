package dev.sluice.remote.s3;

import dev.sluice.remote.wire.Reply;
import java.util.Locale;

/**
 * Which checksum goes with a body. Every store checks a Content-MD5, but MD5 costs more than all else about sending a
 * large file. So a store that has shown that it checks a CRC-32C gets that alone. Only AWS and MinIO are offered one,
 * since other stores refuse the header in ways that cannot be told from bad credentials. Safe from any thread.
 */
final class BodyChecksums {
    static final String CRC32C = "x-amz-checksum-crc32c";
    static final String ALGORITHM = "x-amz-checksum-algorithm";

    private final boolean chosenBySettings;
    private volatile boolean offered;
    private volatile boolean shown;

    BodyChecksums(S3Settings settings) {
        chosenBySettings = settings.endpoint().headers().keySet().stream()
                .anyMatch(name -> name.toLowerCase(Locale.ROOT).contains("checksum"));
    }

    boolean offersCrc32c() {
        return offered && !chosenBySettings;
    }

    /** Whether the store has given back a CRC-32C that it was sent, which it does once it has checked it. */
    boolean needsNoMd5() {
        return shown;
    }

    void heard(Reply reply) {
        if (!offered && Etags.isAwsOrMinio(reply)) {
            offered = true;
        }
    }

    /** Hears the acceptance of a body that had this CRC-32C. */
    void heard(Reply reply, String crc32c) {
        shown = reply.header(CRC32C).equals(crc32c);
    }
}
