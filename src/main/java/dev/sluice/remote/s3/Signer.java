package dev.sluice.remote.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.remote.Digests;
import dev.sluice.remote.s3.S3Settings.Keys;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * AWS Signature Version 4, for S3 alone. Safe from any thread.
 *
 * <p>The SDK's signer insists on reading a body itself to hash it, and here each body has been hashed already. A test
 * holds this one to the SDK's results.
 */
final class Signer {
    /** The request's header that gives its body's SHA-256 in hex, or {@link #UNSIGNED_BODY}. */
    static final String BODY_DIGEST = "x-amz-content-sha256";

    static final String UNSIGNED_BODY = "UNSIGNED-PAYLOAD";

    private static final String ALGORITHM = "AWS4-HMAC-SHA256";
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final String region;
    private volatile @Nullable Moment latest;

    /** What all signatures of one second have in common. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never handed out.
    private record Moment(long second, Keys keys, String time, String scope, byte[] signingKey) {}

    Signer(String region) {
        this.region = region;
    }

    /**
     * Adds the date, any session token and the signature to headers that include Host and {@link #BODY_DIGEST}.
     *
     * @param target in canonical form: strictly percent-encoded, with the query's names sorted and each followed by =
     */
    void sign(String method, String target, Map<String, String> headers, Keys keys, Instant now) {
        Moment moment = momentOf(keys, now);
        headers.put("x-amz-date", moment.time);
        keys.sessionToken().ifPresent(token -> headers.put("x-amz-security-token", token.reveal()));

        var canonical = new StringBuilder(512).append(method).append('\n');
        canonical
                .append(target.contains("?") ? target.replace('?', '\n') : target + '\n')
                .append('\n');
        var names = new StringJoiner(";");
        signed(headers).forEach((name, value) -> {
            names.add(name);
            canonical.append(name).append(':').append(value).append('\n');
        });
        canonical.append('\n').append(names).append('\n').append(headers.get(BODY_DIGEST));

        String digest = Digests.sha256Hex(canonical.toString().getBytes(UTF_8));
        String toSign = String.join("\n", ALGORITHM, moment.time, moment.scope, digest);
        headers.put(
                "Authorization",
                ALGORITHM + " Credential=" + keys.accessKey().reveal() + '/' + moment.scope + ", SignedHeaders=" + names
                        + ", Signature=" + HexFormat.of().formatHex(hmac(moment.signingKey, toSign)));
    }

    /** Only what S3 requires is signed, since a proxy may rewrite or consume the rest. */
    private static Map<String, String> signed(Map<String, String> headers) {
        var signed = new TreeMap<String, String>();
        headers.forEach((name, value) -> {
            String lower = name.toLowerCase(Locale.ROOT);
            if (lower.startsWith("x-amz-") || lower.startsWith("content-") || lower.equals("host")) {
                boolean tidy = !value.contains("  ") && !value.contains("\t");
                signed.put(lower, (tidy ? value : value.replaceAll("[ \t]+", " ")).strip());
            }
        });
        return signed;
    }

    private Moment momentOf(Keys keys, Instant now) {
        Moment moment = latest;
        if (moment == null || moment.second != now.getEpochSecond() || !moment.keys.equals(keys)) {
            String time = TIME.format(now);
            List<String> scope = List.of(time.substring(0, 8), region, "s3", "aws4_request");
            byte[] key = ("AWS4" + keys.secretKey().reveal()).getBytes(UTF_8);
            for (String step : scope) {
                key = hmac(key, step);
            }
            moment = new Moment(now.getEpochSecond(), keys, time, String.join("/", scope), key);
            latest = moment;
        }
        return moment;
    }

    private static byte[] hmac(byte[] key, String text) {
        return Digests.hmac(key).doFinal(text.getBytes(UTF_8));
    }
}
