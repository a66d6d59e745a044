package dev.sluice.remote;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A bucket on S3, or on a store that speaks its protocol.
 *
 * @param endpoint the bucket's own URL, from {@link #bucketEndpoint}; its headers describe each new object
 * @param keys empty for the AWS SDK's default chain
 */
public record S3Settings(
        String name, Endpoint endpoint, String region, Optional<Keys> keys, Parts parts, RemoteLimits limits)
        implements RemoteSettings {

    /** The region of a remote that states none. Stores without regions accept it. */
    public static final String DEFAULT_REGION = "us-east-1";

    private static final Pattern BUCKET = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,254}");
    private static final Pattern HOST_LABEL = Pattern.compile("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?");
    private static final Pattern REGION = Pattern.compile("[A-Za-z0-9_-]+");

    /** What requests are signed with. */
    public record Keys(Secret accessKey, Secret secretKey, Optional<Secret> sessionToken) {}

    /**
     * When and how a file is cut, in bytes.
     *
     * @param threshold a larger file goes in parts
     * @param size the least size of a part; a very large file gets larger ones
     */
    public record Parts(long threshold, long size) {
        /** The smallest part that S3 takes, but for the last. */
        public static final long SMALLEST = 5L << 20;

        /** The largest body that S3 takes in one request. */
        public static final long LARGEST = 5L << 30;

        /** For a remote that states nothing else. */
        public static final Parts DEFAULT = new Parts(32L << 20, 16L << 20);
    }

    /**
     * Where a bucket is: below the store's URL, or without one, on AWS.
     *
     * @throws IllegalArgumentException if the bucket, the region or the URL cannot be one
     */
    public static Endpoint bucketEndpoint(String bucket, String region, Optional<String> store) {
        if (!BUCKET.matcher(bucket).matches()) {
            throw new IllegalArgumentException(
                    "the bucket must be a name alone, of letters, digits, '.', '-' and '_', with no s3:// or folder");
        }
        if (!REGION.matcher(region).matches()) {
            throw new IllegalArgumentException("the region must be a name such as eu-west-1");
        }
        if (store.isPresent()) {
            Endpoint base = Endpoint.of(store.get());
            if (base.url().getRawQuery() != null || base.url().getRawUserInfo() != null) {
                throw new IllegalArgumentException("the endpoint takes no user, password or query");
            }
            return Endpoint.of(base.address() + bucket);
        }
        String aws = "s3." + region + (region.startsWith("cn-") ? ".amazonaws.com.cn" : ".amazonaws.com");
        // AWS's wildcard certificate covers one label, so a name with dots has to go in the path.
        return Endpoint.of(
                HOST_LABEL.matcher(bucket).matches()
                        ? "https://" + bucket + "." + aws
                        : "https://" + aws + "/" + bucket);
    }

    @Override
    public String type() {
        return "s3";
    }

    @Override
    public String address() {
        return endpoint.address();
    }
}
