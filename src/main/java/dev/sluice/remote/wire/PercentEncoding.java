package dev.sluice.remote.wire;

import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** Encodes all but RFC 3986's unreserved characters, which is the one form that every server reads alike and S3 signs. */
public final class PercentEncoding {
    private PercentEncoding() {}

    /** Encodes each segment of a path, and keeps the slashes. */
    public static String path(String path) {
        return SdkHttpUtils.urlEncodeIgnoreSlashes(path);
    }

    /** Encodes a value in a query. */
    public static String value(String value) {
        return SdkHttpUtils.urlEncode(value);
    }
}
