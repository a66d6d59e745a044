package dev.sluice.remote.s3;

import dev.sluice.remote.wire.Reply;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What is known of whether a store's ETags are MD5s. On AWS and MinIO they are, for objects that were sent whole and
 * are not encrypted with a key. Other stores give ETags that only look like one, which the first read finds out. Safe
 * from any thread.
 */
final class Etags {
    private static final Pattern MD5 = Pattern.compile("\\p{XDigit}{32}");

    /** After so many encrypted objects in a row, the bucket is taken to encrypt them all. */
    private static final int ALL_ENCRYPTED = 8;

    private final AtomicReference<Trust> trust;
    private final AtomicInteger encryptedInARow = new AtomicInteger();

    enum Trust {
        UNKNOWN,
        MD5,
        OPAQUE
    }

    Etags(S3Settings settings) {
        trust = new AtomicReference<>(
                settings.md5Etags().map(md5 -> md5 ? Trust.MD5 : Trust.OPAQUE).orElse(Trust.UNKNOWN));
        if (settings.endpoint().headers().entrySet().stream()
                .anyMatch(it -> hidesMd5(it.getKey(), it.getValue().reveal()))) {
            encryptedInARow.set(ALL_ENCRYPTED);
        }
    }

    boolean areMd5s() {
        return trust.get() == Trust.MD5;
    }

    /** Takes note of the first evidence, and ignores all that comes later. */
    void learn(Trust evidence) {
        trust.compareAndSet(Trust.UNKNOWN, evidence);
    }

    void heard(Reply reply) {
        if (isAwsOrMinio(reply)) {
            learn(Trust.MD5);
        }
    }

    static boolean isAwsOrMinio(Reply reply) {
        String server = reply.header("Server");
        return server.equals("AmazonS3") || server.startsWith("MinIO");
    }

    /** A listing does not say how an object is encrypted. */
    @Nullable
    String md5InListing(String etag) {
        return encryptedInARow.get() < ALL_ENCRYPTED ? candidate(etag).orElse(null) : null;
    }

    /** The ETag of an object that has been opened, if it may be its MD5. */
    Optional<String> md5Of(Reply object) {
        heard(object);
        if (object.headers().entries().stream().anyMatch(it -> hidesMd5(it.getKey(), it.getValue()))) {
            encryptedInARow.updateAndGet(count -> Math.min(count + 1, ALL_ENCRYPTED));
            return Optional.empty();
        }
        encryptedInARow.set(0);
        return candidate(object.etag());
    }

    private Optional<String> candidate(String etag) {
        return trust.get() != Trust.OPAQUE && MD5.matcher(etag).matches()
                ? Optional.of(etag.toLowerCase(Locale.ROOT))
                : Optional.empty();
    }

    private static boolean hidesMd5(String header, String value) {
        return header.equalsIgnoreCase("x-amz-server-side-encryption-customer-algorithm")
                || (header.equalsIgnoreCase("x-amz-server-side-encryption") && !value.equals("AES256"));
    }
}
