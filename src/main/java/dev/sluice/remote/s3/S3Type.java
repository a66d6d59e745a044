package dev.sluice.remote.s3;

import dev.sluice.remote.s3.credentials.AwsConfig;
import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.settings.EndpointSettings;
import dev.sluice.remote.settings.HeaderRules;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.RemoteSettings;
import dev.sluice.remote.settings.RemoteType;
import dev.sluice.remote.settings.Secret;
import dev.sluice.remote.settings.SettingsSection;
import dev.sluice.remote.settings.UrlRemote;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

public final class S3Type {
    public static final RemoteType TYPE = new RemoteType("s3", S3Type::read, Map.of("s3", S3Type::readUrl));

    private S3Type() {}

    /** As with the AWS CLI, the prefix is taken as it is written, and is not percent-decoded. */
    private static UrlRemote readUrl(UrlRemote.Url url) {
        String[] parts = url.rest().split("/", 2);
        var aws = new AwsConfig(url.env());
        Optional<S3Settings.Keys> keys = keys(aws);
        var bucket = BucketLocation.ofUrl(parts[0], keys.isPresent(), aws);
        Optional<Path> authorities =
                aws.variable("AWS_CA_BUNDLE").map(file -> Path.of(file).toAbsolutePath());
        Endpoint endpoint = url.applyTo(bucket.endpoint().withTls(new Endpoint.Tls(authorities, Optional.empty())));
        return new UrlRemote(
                new S3Settings(
                        url.name(),
                        endpoint,
                        bucket.region(),
                        keys,
                        S3Settings.Parts.DEFAULT,
                        Optional.empty(),
                        url.limits()),
                parts.length == 2 ? parts[1].replaceAll("^/+|/+$", "") : "",
                bucket.warnings());
    }

    private static RemoteSettings read(String name, SettingsSection section, RemoteLimits limits) {
        String bucket = section.required("bucket", "name the bucket");
        Optional<String> store = section.value("endpoint", url -> {
            var _ = Endpoint.of(url);
            return url;
        });
        Optional<String> region = section.text("region");
        S3Settings.AddressingStyle style = section.value(
                        "addressing-style", text -> switch (text.toLowerCase(Locale.ROOT)) {
                            case "path" -> S3Settings.AddressingStyle.PATH;
                            case "virtual" -> S3Settings.AddressingStyle.VIRTUAL;
                            default -> throw new IllegalArgumentException("'" + text + "' is neither path nor virtual");
                        })
                .orElse(S3Settings.AddressingStyle.AUTO);
        Optional<S3Settings.Keys> keys = keys(section);
        BucketLocation location;
        try {
            location = store.isPresent()
                    ? BucketLocation.at(store, bucket, region, style)
                    : BucketLocation.withoutEndpoint(
                            bucket, region, style, keys.isPresent(), new AwsConfig(section.env()));
        } catch (IllegalArgumentException e) {
            section.reject("", String.valueOf(e.getMessage()));
            // A stand-in, so that the other keys can be checked.
            location = BucketLocation.at(
                    Optional.of("http://invalid"), "bucket", Optional.empty(), S3Settings.AddressingStyle.PATH);
        }
        location.warnings().forEach(warning -> section.warn("", warning));
        var parts = new S3Settings.Parts(
                partSize(section, "multipart-threshold").orElse(S3Settings.Parts.DEFAULT.threshold()),
                partSize(section, "part-size").orElse(S3Settings.Parts.DEFAULT.size()));
        Endpoint endpoint = EndpointSettings.withConnection(section, withStorage(section, location.endpoint()))
                .withHeaderRules(HeaderRules.read(section));
        return new S3Settings(name, endpoint, location.region(), keys, parts, section.bool("md5-etags"), limits);
    }

    /** S3 would turn down each file for a value in another letter case, or for a key without its kind of encryption. */
    private static Endpoint withStorage(SettingsSection section, Endpoint bucket) {
        boolean hasKey = section.text("kms-key-id").isPresent();
        Optional<String> encryption = section.value(
                        "encryption",
                        text -> Stream.of("AES256", "aws:kms", "aws:kms:dsse")
                                .filter(text::equalsIgnoreCase)
                                .findFirst()
                                .orElseThrow(
                                        () -> new IllegalArgumentException("must be AES256, aws:kms or aws:kms:dsse")))
                .or(() -> hasKey ? Optional.of("aws:kms") : Optional.empty());
        if (hasKey && encryption.equals(Optional.of("AES256"))) {
            section.reject("kms-key-id", "goes with the encryption aws:kms, not AES256");
        }
        Endpoint withKind = encryption
                .map(it -> bucket.withHeader("x-amz-server-side-encryption", it))
                .orElse(bucket);
        Endpoint encrypted = EndpointSettings.withHeader(
                section, withKind, "kms-key-id", "x-amz-server-side-encryption-aws-kms-key-id");
        return section.value(
                        "storage-class",
                        text -> encrypted.withHeader("x-amz-storage-class", text.toUpperCase(Locale.ROOT)))
                .orElse(encrypted);
    }

    private static Optional<Long> partSize(SettingsSection section, String setting) {
        return section.size(setting, S3Settings.Parts.MIN_SIZE, S3Settings.Parts.MAX_SIZE, "from 5M to 5G");
    }

    private static Optional<S3Settings.Keys> keys(SettingsSection section) {
        Optional<Secret> token = section.text("session-token").map(Secret::new);
        if (Stream.of("access-key", "secret-key", "session-token")
                .allMatch(it -> section.text(it).isEmpty())) {
            return Optional.empty();
        }
        String both = "give both access-key and secret-key, or neither for the default chain";
        var accessKey = new Secret(section.required("access-key", both));
        return Optional.of(new S3Settings.Keys(accessKey, new Secret(section.required("secret-key", both)), token));
    }

    private static Optional<S3Settings.Keys> keys(AwsConfig aws) {
        Optional<Secret> access = aws.variable("AWS_ACCESS_KEY_ID").map(Secret::new);
        Optional<Secret> secret = aws.variable("AWS_SECRET_ACCESS_KEY").map(Secret::new);
        if (access.isPresent() != secret.isPresent()) {
            throw new IllegalArgumentException("set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither");
        }
        return access.map(it -> new S3Settings.Keys(
                it, secret.orElseThrow(), aws.variable("AWS_SESSION_TOKEN").map(Secret::new)));
    }
}
