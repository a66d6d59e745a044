package dev.sluice.remote.s3.credentials;

import static software.amazon.awssdk.core.SdkSystemSetting.AWS_CONTAINER_AUTHORIZATION_TOKEN;
import static software.amazon.awssdk.core.SdkSystemSetting.AWS_SECRET_ACCESS_KEY;
import static software.amazon.awssdk.core.SdkSystemSetting.AWS_SESSION_TOKEN;
import static software.amazon.awssdk.core.SdkSystemSetting.AWS_WEB_IDENTITY_TOKEN_FILE;

import dev.sluice.remote.Failure;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.ProcessCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/** Sorts and words a failure to get credentials. The SDK's messages may quote tokens, and a program's output. */
public final class CredentialsFailure {
    private static final int MAX_CAUSES = 16;
    private static final int MAX_QUOTE = 400;

    /** A secret key has 40 such characters, and a token more. Not all tokens are known here. */
    private static final Pattern LIKE_A_SECRET = Pattern.compile("(?=[\\w+/=-]*[A-Z])[\\w+/=-]{40,}");

    private CredentialsFailure() {}

    /** A service that is away or busy is an outage, and anything else needs someone to act. */
    public static Failure.OfRemote of(CredentialsSource source, RuntimeException thrown, AwsConfig config) {
        if (source.equals(CredentialsSource.INSTANCE_ROLE)) {
            return new Failure.Refused("found no AWS credentials: " + source.advice());
        }
        List<Throwable> causes = Stream.<Throwable>iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .toList();
        String reason = "got no AWS credentials from " + source.name() + ": " + quote(describe(causes), config);
        if (causes.stream().anyMatch(CredentialsFailure::passes)) {
            return new Failure.Down(reason);
        }
        String advice = source.advice();
        return new Failure.Refused(advice.isEmpty() ? reason : reason.replaceFirst("\\.$", "") + "; " + advice);
    }

    private static String describe(List<Throwable> causes) {
        for (Throwable cause : causes) {
            if (cause instanceof AwsServiceException refusal && refusal.awsErrorDetails() != null) {
                AwsErrorDetails error = refusal.awsErrorDetails();
                return "%s answered %s: %s"
                        .formatted(
                                String.valueOf(error.serviceName()).toUpperCase(Locale.ROOT),
                                Objects.requireNonNullElse(error.errorCode(), "HTTP " + refusal.statusCode()),
                                Objects.requireNonNullElse(error.errorMessage(), "no reason"));
            }
        }
        boolean ofProgram = causes.stream()
                .flatMap(cause -> Stream.of(cause.getStackTrace()))
                .anyMatch(frame -> frame.getClassName().equals(ProcessCredentialsProvider.class.getName()));
        if (ofProgram) {
            return "its credential_process failed; run that by hand to see why";
        }
        String message = String.valueOf(causes.getFirst().getMessage());
        // For a profile that it can make nothing of, the SDK goes on to print all the profiles.
        return message.split(": ProfileFile\\(", 2)[0];
    }

    private static boolean passes(Throwable cause) {
        return switch (cause) {
            case AwsServiceException answer -> answer.statusCode() >= 500 || answer.isThrottlingException();
            case SocketException _, SocketTimeoutException _, UnknownHostException _ -> true;
            default -> false;
        };
    }

    /** The first line alone, since STS goes on to repeat a request whose signature it finds wrong. */
    private static String quote(String text, AwsConfig config) {
        String line = text.lines().findFirst().orElse("");
        for (String secret : knownSecrets(config)) {
            line = line.replace(secret, "***");
        }
        line = Stream.of(line.split("[\\p{Cc}\\p{Cf}\\p{Z}]+"))
                .map(word -> word.startsWith("arn:")
                        ? word
                        : LIKE_A_SECRET.matcher(word).replaceAll("***"))
                .collect(Collectors.joining(" "));
        return line.length() <= MAX_QUOTE ? line : line.substring(0, MAX_QUOTE) + "...";
    }

    private static List<String> knownSecrets(AwsConfig config) {
        Optional<String> webIdentity =
                config.setting(AWS_WEB_IDENTITY_TOKEN_FILE).map(file -> AwsConfig.textOf(Path.of(file)));
        Stream<String> configured = Stream.of(
                        AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN, AWS_CONTAINER_AUTHORIZATION_TOKEN)
                .flatMap(setting -> config.setting(setting).stream());
        return Stream.concat(webIdentity.stream(), configured)
                .map(String::strip)
                .filter(secret -> !secret.isEmpty())
                .toList();
    }
}
