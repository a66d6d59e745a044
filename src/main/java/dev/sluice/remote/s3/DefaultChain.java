package dev.sluice.remote.s3;

import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.S3Settings.Keys;
import dev.sluice.remote.Secret;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;

/** The AWS SDK's ways to find credentials, which it also refreshes. Its calls may block, so only a fiber makes them. */
public final class DefaultChain implements AutoCloseable {
    // Guarded by this.
    private @Nullable DefaultCredentialsProvider provider;

    DefaultChain() {}

    /** The region in the user's AWS profile, if there is one. Makes no request. */
    public static Optional<String> regionOfProfile() {
        try {
            return Optional.of(new AwsProfileRegionProvider().getRegion().id());
        } catch (RuntimeException _) {
            return Optional.empty();
        }
    }

    synchronized Keys keys() throws FailureException, InterruptedException {
        AwsCredentials found;
        try {
            if (provider == null) {
                provider = DefaultCredentialsProvider.builder().build();
            }
            found = provider.resolveCredentials();
        } catch (RuntimeException e) {
            close();
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            // The SDK's message runs to a page, and may quote the output of a credential process.
            throw new FailureException(new Failure.Refused("found no AWS credentials: give access-key and secret-key,"
                    + " set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or use a role or a profile (not one of SSO)"));
        }
        return new Keys(
                new Secret(found.accessKeyId()),
                new Secret(found.secretAccessKey()),
                found instanceof AwsSessionCredentials session
                        ? Optional.of(new Secret(session.sessionToken()))
                        : Optional.empty());
    }

    /** Drops what was found. The next request looks again, and so sees a profile that has been renewed. */
    @Override
    public synchronized void close() {
        if (provider != null) {
            provider.close();
            provider = null;
        }
    }
}
