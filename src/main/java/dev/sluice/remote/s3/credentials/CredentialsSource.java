package dev.sluice.remote.s3.credentials;

import static software.amazon.awssdk.core.SdkSystemSetting.AWS_ACCESS_KEY_ID;
import static software.amazon.awssdk.core.SdkSystemSetting.AWS_CONTAINER_CREDENTIALS_FULL_URI;
import static software.amazon.awssdk.core.SdkSystemSetting.AWS_CONTAINER_CREDENTIALS_RELATIVE_URI;
import static software.amazon.awssdk.core.SdkSystemSetting.AWS_SECRET_ACCESS_KEY;
import static software.amazon.awssdk.core.SdkSystemSetting.AWS_WEB_IDENTITY_TOKEN_FILE;

import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider;
import software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.profiles.Profile;
import software.amazon.awssdk.profiles.ProfileFile;

/**
 * One of the SDK's ways to get credentials.
 *
 * @param name words for a message
 * @param advice what may mend a failure, or the empty text
 */
public record CredentialsSource(String name, String advice, Supplier<AwsCredentialsProvider> provider) {
    public static final CredentialsSource INSTANCE_ROLE = new CredentialsSource(
            "the instance's role",
            "give access-key and secret-key, set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or use a role or a profile",
            InstanceProfileCredentialsProvider::create);

    /** The properties by which a profile says whose identity to use. */
    private static final Pattern OF_AN_IDENTITY = Pattern.compile("aws_(access_key_id|secret_access_key|session_token)"
            + "|role_arn|web_identity_token_file|credential_process|login_session|sso_.*");

    /**
     * The first that is configured, in the order of the SDK's default chain. That chain goes on to the next when one
     * fails, and so would upload as someone else.
     *
     * @throws IllegalArgumentException if the profile is missing or cannot be understood
     */
    public static CredentialsSource choose(AwsConfig config) {
        if (keys().anyMatch(key -> !System.getProperty(key.property(), "").isBlank())) {
            return new CredentialsSource(
                    "the system properties",
                    "set both aws.accessKeyId and aws.secretAccessKey",
                    SystemPropertyCredentialsProvider::create);
        }
        if (keys().anyMatch(key -> config.variable(key.environmentVariable()).isPresent())) {
            return new CredentialsSource(
                    "the environment",
                    "set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
                    EnvironmentVariableCredentialsProvider::create);
        }
        if (config.setting(AWS_WEB_IDENTITY_TOKEN_FILE).isPresent()) {
            return new CredentialsSource("the web identity", "", WebIdentityTokenFileCredentialsProvider::create);
        }
        return profile(config).orElseGet(() -> role(config));
    }

    private static Optional<CredentialsSource> profile(AwsConfig config) {
        ProfileFile profiles = config.profiles();
        String name = config.profileName();
        Optional<Profile> profile = profiles.profile(name);
        if (profile.isEmpty() && config.profileIsChosen()) {
            throw new IllegalArgumentException("there is no profile '" + name + "', which AWS_PROFILE names");
        }
        Set<String> properties = profile.map(it -> it.properties().keySet()).orElse(Set.of());
        if (properties.stream().noneMatch(OF_AN_IDENTITY.asMatchPredicate())) {
            return Optional.empty();
        }
        boolean sso = properties.stream().anyMatch(property -> property.startsWith("sso_"));
        return Optional.of(new CredentialsSource(
                "the profile '" + name + "'",
                sso ? "try: aws sso login --profile " + name : "",
                () -> ProfileCredentialsProvider.builder()
                        .profileFile(profiles)
                        .profileName(name)
                        .build()));
    }

    private static CredentialsSource role(AwsConfig config) {
        if (config.setting(AWS_CONTAINER_CREDENTIALS_RELATIVE_URI).isPresent()
                || config.setting(AWS_CONTAINER_CREDENTIALS_FULL_URI).isPresent()) {
            return new CredentialsSource("the container's role", "", ContainerCredentialsProvider::create);
        }
        return INSTANCE_ROLE;
    }

    private static Stream<SdkSystemSetting> keys() {
        return Stream.of(AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY);
    }
}
