package dev.sluice.remote;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The digests that every JVM has, without the checked exceptions for one that does not. */
public final class Digests {
    private static final Pattern BASE64_MD5 = Pattern.compile("[A-Za-z0-9+/]{22}==");

    private Digests() {}

    public static MessageDigest sha256() {
        return named("SHA-256");
    }

    /** A fresh MD5, which S3 checks bodies with. */
    public static MessageDigest md5() {
        return named("MD5");
    }

    /** A fresh CRC-32C, which processors compute some twenty times as fast as MD5. */
    public static MessageDigest crc32c() {
        return new Crc32c();
    }

    /** The digest as a header has it. */
    public static String base64(MessageDigest digest) {
        return Base64.getEncoder().encodeToString(digest.digest());
    }

    public static String sha256Hex(byte[] bytes) {
        return HexFormat.of().formatHex(sha256().digest(bytes));
    }

    public static String hex(MessageDigest digest) {
        return HexFormat.of().formatHex(digest.digest());
    }

    public static Mac hmac(byte[] key) {
        try {
            var mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new AssertionError("Every JVM has HmacSHA256", e);
        }
    }

    public static MessageDigest named(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JVM has " + algorithm, e);
        }
    }

    /** An MD5 in hex, from the Base64 in which headers have it. Empty if the text is no such thing. */
    public static Optional<String> md5FromBase64(String text) {
        return Optional.of(text)
                .filter(BASE64_MD5.asMatchPredicate())
                .map(it -> HexFormat.of().formatHex(Base64.getDecoder().decode(it)));
    }
}
