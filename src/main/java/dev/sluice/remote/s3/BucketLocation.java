package dev.sluice.remote.s3;

import dev.sluice.remote.s3.S3Settings.AddressingStyle;
import dev.sluice.remote.s3.credentials.AwsConfig;
import dev.sluice.remote.s3.credentials.AwsConfig.ConfiguredEndpoint;
import dev.sluice.remote.settings.Endpoint;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where a bucket is, by a remote's settings and the AWS variables and profile. Each way to make one throws {@link
 * IllegalArgumentException} if they cannot be used.
 *
 * @param warnings what may not be as the operator meant it
 */
public record BucketLocation(Endpoint endpoint, String region, List<String> warnings) {
    /** For an s3:// URL, which goes where the AWS CLI would send it. */
    static BucketLocation ofUrl(String bucket, boolean hasKeys, AwsConfig aws) {
        Optional<ConfiguredEndpoint> store = aws.endpoint();
        boolean usesProfile =
                !hasKeys || store.filter(ConfiguredEndpoint::fromProfile).isPresent();
        Optional<String> region =
                aws.regionOfVariables().or(() -> usesProfile ? aws.regionOfProfile() : Optional.empty());
        return store.map(it -> at(it, bucket, region, AddressingStyle.AUTO))
                .orElseGet(() -> at(Optional.empty(), bucket, region, AddressingStyle.AUTO));
    }

    /**
     * For a remote that states no endpoint. If its identity comes from the AWS configuration, so does its store. With
     * keys of its own it is on AWS, and stays there whatever some other tool on the machine has been told.
     */
    static BucketLocation withoutEndpoint(
            String bucket, Optional<String> ownRegion, AddressingStyle style, boolean hasKeys, AwsConfig aws) {
        Optional<String> region = ownRegion.or(aws::regionOfVariables);
        Optional<ConfiguredEndpoint> store = hasKeys ? endpointIfReadable(aws) : aws.endpoint();
        if (store.isEmpty()) {
            return at(Optional.empty(), bucket, region, style);
        }
        String source = store.get().source();
        // Another of AWS's hosts leads to the same bucket, and the record of what was sent there goes by its address.
        if (hasKeys || store.get().url().matches("(?i)https?://[^/]*\\.amazonaws\\.com(\\.cn)?([:/].*)?")) {
            BucketLocation onAws = at(Optional.empty(), bucket, region, style);
            return onAws.warning("it has no endpoint and goes to " + onAws.endpoint + ", though " + source
                    + " names another; set its endpoint to use that");
        }
        BucketLocation there = at(store.get(), bucket, region.or(aws::regionOfProfile), style);
        return there.warning("it has no endpoint and goes to " + there.endpoint + ", as " + source
                + " says; set its endpoint to be sure of where it goes");
    }

    /** At a store, or without one on AWS. */
    static BucketLocation at(Optional<String> store, String bucket, Optional<String> region, AddressingStyle style) {
        String signedFor = region.orElse(S3Settings.DEFAULT_REGION);
        Endpoint endpoint = S3Settings.bucketEndpoint(bucket, signedFor, store, style);
        Optional<String> warning = store.filter(_ -> style == AddressingStyle.AUTO)
                .flatMap(url -> S3Settings.bucketInEndpoint(bucket, url));
        return new BucketLocation(endpoint, signedFor, warning.stream().toList());
    }

    private static BucketLocation at(
            ConfiguredEndpoint store, String bucket, Optional<String> region, AddressingStyle style) {
        try {
            var _ = Endpoint.of(store.url());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("the endpoint of " + store.source() + ": " + e.getMessage());
        }
        boolean virtual = style == AddressingStyle.AUTO && store.virtualHost();
        return at(Optional.of(store.url()), bucket, region, virtual ? AddressingStyle.VIRTUAL : style);
    }

    private static Optional<ConfiguredEndpoint> endpointIfReadable(AwsConfig aws) {
        try {
            return aws.endpoint();
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    private BucketLocation warning(String more) {
        return new BucketLocation(
                endpoint,
                region,
                Stream.concat(Stream.of(more), warnings.stream()).toList());
    }
}
