package dev.sluice.remote.s3;

import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.auth.AwsCalls;
import dev.sluice.remote.s3.S3Settings.Keys;
import dev.sluice.remote.s3.credentials.AwsConfig;
import dev.sluice.remote.s3.credentials.CredentialsFailure;
import dev.sluice.remote.s3.credentials.CredentialsSource;
import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.settings.Secret;
import io.vertx.core.Vertx;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/**
 * The credentials of the first {@link CredentialsSource} that is configured, which the SDK also refreshes. Its calls may
 * block, so only a fiber makes them.
 */
final class DefaultChain implements AutoCloseable {
    private final AwsConfig config = new AwsConfig(System.getenv());
    private final Vertx vertx;
    private final Endpoint remote;

    // Guarded by this.
    private @Nullable CredentialsSource source;
    private @Nullable AwsCredentialsProvider provider;

    DefaultChain(Vertx vertx, Endpoint remote) {
        this.vertx = vertx;
        this.remote = remote;
    }

    synchronized Keys keys() throws FailureException, InterruptedException {
        CredentialsSource chosen = source();
        AwsCredentials found;
        try {
            found = AwsCalls.through(vertx, remote, () -> {
                if (provider == null) {
                    provider = chosen.provider().get();
                }
                return provider.resolveCredentials();
            });
        } catch (RuntimeException e) {
            close();
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            throw new FailureException(CredentialsFailure.of(chosen, e, config));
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
        if (provider instanceof SdkAutoCloseable open) {
            open.close();
        }
        provider = null;
        source = null;
    }

    private CredentialsSource source() throws FailureException {
        try {
            if (source == null) {
                source = CredentialsSource.choose(config);
            }
            return source;
        } catch (IllegalArgumentException e) {
            throw new FailureException(new Failure.Refused("got no AWS credentials: " + e.getMessage()));
        }
    }
}
