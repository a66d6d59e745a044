package dev.sluice.remote.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** Encodes all but RFC 3986's unreserved characters, which is the one form that every server reads alike and S3 signs. */
public final class PercentEncoding {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private PercentEncoding() {}

    /** Encodes each segment of a path, and keeps the slashes. */
    public static String path(String path) {
        return encode(path, true);
    }

    /** Encodes a value in a query. */
    public static String value(String value) {
        return encode(value, false);
    }

    private static String encode(String text, boolean keepSlashes) {
        var encoded = new StringBuilder(text.length() + 16);
        for (byte b : text.getBytes(UTF_8)) {
            if (unreserved(b) || (keepSlashes && b == '/')) {
                encoded.append((char) b);
            } else {
                HEX.toHexDigits(encoded.append('%'), b);
            }
        }
        return encoded.toString();
    }

    private static boolean unreserved(byte b) {
        return b > 0 && (Character.isLetterOrDigit(b) || b == '-' || b == '.' || b == '_' || b == '~');
    }
}
