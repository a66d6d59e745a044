package dev.sluice.remote.download;

import dev.sluice.remote.Digests;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.capability.Content;
import dev.sluice.remote.capability.Source;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The digests of one file, fed in order: its SHA-256, and an MD5 if its source has one to check against. */
public final class Checksums {
    private static final Failure MISMATCH =
            new Failure.Retryable("what was read does not have the MD5 that the source has on record");

    private final Source source;
    private final MessageDigest sha256 = Digests.sha256();
    private final @Nullable MessageDigest md5;
    private @Nullable String md5Hex;

    public Checksums(Source source) {
        this(source, false);
    }

    public Checksums(Source source, boolean alwaysMd5) {
        this.source = source;
        md5 = alwaysMd5 || source.hasMd5() ? Digests.md5() : null;
    }

    /** Fails if the source's record speaks against this being its whole content. The caller holds no slot. */
    static void check(Source source, Content whole) throws FailureException, InterruptedException {
        if (source.hasMd5()) {
            var md5 = Digests.md5();
            whole.digest(md5);
            check(source, Digests.hex(md5));
        }
    }

    private static void check(Source source, String md5) throws FailureException, InterruptedException {
        if (!source.matchesMd5(md5)) {
            throw new FailureException(MISMATCH);
        }
    }

    /** Feeds it the next stretch of the file, and in the same pass any digests of that stretch alone. */
    public void add(Content next, MessageDigest... ofStretch) throws FailureException, InterruptedException {
        next.digest(Stream.concat(Stream.of(sha256, md5).filter(Objects::nonNull), Stream.of(ofStretch))
                .toArray(MessageDigest[]::new));
    }

    /** Checks the file against its source's record, and gives its SHA-256 in hex. The caller holds no slot. */
    public String finish() throws FailureException, InterruptedException {
        if (md5 != null) {
            md5Hex = Digests.hex(md5);
            if (source.hasMd5()) {
                check(source, md5Hex);
            }
        }
        return Digests.hex(sha256);
    }

    /** In hex, once it is finished, if it was made. */
    public String md5() {
        return Objects.requireNonNull(md5Hex);
    }
}
