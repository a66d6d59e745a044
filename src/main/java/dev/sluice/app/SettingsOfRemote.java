package dev.sluice.app;

import dev.sluice.remote.Endpoint;
import dev.sluice.remote.FileSettings;
import dev.sluice.remote.HttpSettings;
import dev.sluice.remote.RemoteLimits;
import dev.sluice.remote.RemoteSettings;
import dev.sluice.remote.S3Settings;
import dev.sluice.remote.S3Settings.AddressingStyle;
import dev.sluice.remote.Secret;
import dev.sluice.remote.WebDavSettings;
import dev.sluice.remote.http.WebhookKey;
import dev.sluice.remote.s3.AwsConfig;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads one remote's section of the settings. */
final class SettingsOfRemote {
    private static final String REMOTES = "sluice.remotes";
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");
    private static final Pattern TYPE_VARIABLE = Pattern.compile("SLUICE_REMOTES_([A-Z0-9_]+)_TYPE");
    private static final String TYPES = "file, http, webdav or s3";

    private final SettingsValues values;
    private final Map<String, String> env;
    private final String name;

    private SettingsOfRemote(SettingsValues values, Map<String, String> env, String name) {
        this.values = values;
        this.env = env;
        this.name = name;
    }

    /** The file's remotes in its order, and then those that only the environment gives a type. */
    static List<RemoteSettings> readAll(SettingsValues values, Map<String, String> env) {
        values.allowSection(REMOTES);
        var names = new LinkedHashSet<String>();
        for (String key : values.keysBelow(REMOTES + ".")) {
            String name = key.endsWith(".type") && !key.contains(".headers.")
                    ? key.substring(0, key.lastIndexOf('.'))
                    : key.split("\\.", 2)[0];
            if (!NAME.matcher(name).matches()) {
                throw values.bad(REMOTES + "." + key, "a remote's name takes up to 64 letters, digits, '-' and '_'");
            }
            names.add(name);
        }
        env.keySet().stream()
                .sorted()
                .map(TYPE_VARIABLE::matcher)
                .filter(Matcher::matches)
                .map(variable -> variable.group(1).toLowerCase(Locale.ROOT).replace('_', '-'))
                .filter(name -> !name.contains("-headers-"))
                .filter(name ->
                        names.stream().noneMatch(it -> it.replace('_', '-').equalsIgnoreCase(name)))
                .forEachOrdered(names::add);
        return names.stream()
                .map(name -> new SettingsOfRemote(values, env, name).read())
                .toList();
    }

    private RemoteSettings read() {
        String type = required("type", "it is " + TYPES);
        return switch (type.toLowerCase(Locale.ROOT)) {
            case "file" ->
                new FileSettings(
                        name,
                        values.path(key("path")).orElseThrow(() -> values.missing(key("path"), "name the folder")),
                        values.bool(key("writable")).orElse(false),
                        limits());
            case "http" -> http();
            case "webdav" -> new WebDavSettings(name, endpointAtUrl(), chunkSize(), limits());
            case "s3" -> s3();
            default -> throw values.bad(key("type"), "'" + type + "' is not " + TYPES);
        };
    }

    private RemoteLimits limits() {
        RemoteLimits usual = RemoteLimits.DEFAULT;
        return new RemoteLimits(
                values.integer(key("max-parallel"), 1, RemoteLimits.MOST_PARALLEL)
                        .orElse(usual.maxParallel()),
                values.integer(key("max-attempts"), 1, 1_000_000).orElse(usual.maxAttempts()),
                values.value(key("max-requests-per-second"), SettingsOfRemote::rate)
                        .orElse(usual.maxRequestsPerSecond()),
                values.value(key("max-bytes-per-second"), Units::size).orElse(usual.maxBytesPerSecond()),
                values.duration(key("rejection-timeout")).orElse(usual.rejectionTimeout()),
                values.duration(key("outage-timeout")).orElse(usual.outageTimeout()));
    }

    private HttpSettings http() {
        Endpoint endpoint = endpointAtUrl();
        Optional<String> formField = values.text(key("form-field"));
        HttpSettings.Method method = values.value(key("method"), text -> switch (text.toUpperCase(Locale.ROOT)) {
                    case "PUT" -> HttpSettings.Method.PUT;
                    case "POST" -> HttpSettings.Method.POST;
                    default -> throw new IllegalArgumentException("'" + text + "' is neither PUT nor POST");
                })
                .orElse(formField.isPresent() ? HttpSettings.Method.POST : HttpSettings.Method.PUT);
        if (formField.isPresent() && method != HttpSettings.Method.POST) {
            throw values.bad(key("form-field"), "a form needs the method POST");
        }
        if (formField.isPresent() && endpoint.headers().containsKey("Content-Type")) {
            throw values.bad(key("form-field"), "a form has a Content-Type of its own; leave that header out");
        }
        Optional<Secret> webhookSecret = values.value(key("webhook-secret"), text -> {
            var secret = new Secret(text);
            var _ = new WebhookKey(secret);
            return secret;
        });
        if (webhookSecret.isPresent() && !WebhookKey.isStandard(webhookSecret.get())) {
            values.warn(
                    key("webhook-secret"),
                    "without the prefix whsec_ its text is the key, which the Standard Webhooks libraries would decode"
                            + " as Base64 and fail to verify; give them whsec_ and the Base64 of this secret");
        }
        return new HttpSettings(name, endpoint, method, formField, webhookSecret, limits());
    }

    private long chunkSize() {
        long size = values.value(key("chunk-size"), Units::size).orElse(WebDavSettings.DEFAULT_CHUNK_SIZE);
        if (size != 0 && (size < WebDavSettings.MIN_CHUNK_SIZE || size > WebDavSettings.MAX_CHUNK_SIZE)) {
            throw values.bad(key("chunk-size"), "must be from 5M to 5G, or 0 to send each file whole");
        }
        return size;
    }

    private S3Settings s3() {
        String bucket = required("bucket", "name the bucket");
        Optional<String> store = values.value(key("endpoint"), url -> {
            var _ = Endpoint.of(url);
            return url;
        });
        Optional<String> region = values.text(key("region"));
        AddressingStyle style = values.value(key("addressing-style"), text -> switch (text.toLowerCase(Locale.ROOT)) {
                    case "path" -> AddressingStyle.PATH;
                    case "virtual" -> AddressingStyle.VIRTUAL;
                    default -> throw new IllegalArgumentException("'" + text + "' is neither path nor virtual");
                })
                .orElse(AddressingStyle.AUTO);
        Optional<S3Settings.Keys> keys = keys();
        BucketLocation location;
        try {
            location = store.isPresent()
                    ? BucketLocation.at(store, bucket, region, style)
                    : BucketLocation.withoutEndpoint(bucket, region, style, keys.isPresent(), new AwsConfig(env));
        } catch (IllegalArgumentException e) {
            throw values.bad(REMOTES + "." + name, String.valueOf(e.getMessage()));
        }
        location.warnings().forEach(warning -> values.warn(REMOTES + "." + name, warning));
        var parts = new S3Settings.Parts(
                partSize("multipart-threshold").orElse(S3Settings.Parts.DEFAULT.threshold()),
                partSize("part-size").orElse(S3Settings.Parts.DEFAULT.size()));
        return new S3Settings(
                name, withTransport(withStorage(location.endpoint())), location.region(), keys, parts, limits());
    }

    /** S3 would turn down each file for a value in another letter case, or for a key without its kind of encryption. */
    private Endpoint withStorage(Endpoint bucket) {
        boolean hasKey = values.text(key("kms-key-id")).isPresent();
        Optional<String> encryption = values.value(
                        key("encryption"),
                        text -> Stream.of("AES256", "aws:kms", "aws:kms:dsse")
                                .filter(text::equalsIgnoreCase)
                                .findFirst()
                                .orElseThrow(
                                        () -> new IllegalArgumentException("must be AES256, aws:kms or aws:kms:dsse")))
                .or(() -> hasKey ? Optional.of("aws:kms") : Optional.empty());
        if (hasKey && encryption.equals(Optional.of("AES256"))) {
            throw values.bad(key("kms-key-id"), "goes with the encryption aws:kms, not AES256");
        }
        Endpoint encrypted = withHeader(
                encryption
                        .map(it -> bucket.withHeader("x-amz-server-side-encryption", it))
                        .orElse(bucket),
                "kms-key-id",
                "x-amz-server-side-encryption-aws-kms-key-id");
        return values.value(
                        key("storage-class"),
                        text -> encrypted.withHeader("x-amz-storage-class", text.toUpperCase(Locale.ROOT)))
                .orElse(encrypted);
    }

    private Optional<Long> partSize(String setting) {
        return values.size(key(setting), S3Settings.Parts.SMALLEST, S3Settings.Parts.LARGEST, "from 5M to 5G");
    }

    private Optional<S3Settings.Keys> keys() {
        Optional<Secret> token = values.text(key("session-token")).map(Secret::new);
        if (Stream.of("access-key", "secret-key", "session-token")
                .allMatch(it -> values.text(key(it)).isEmpty())) {
            return Optional.empty();
        }
        String both = "give both access-key and secret-key, or neither for the default chain";
        return Optional.of(new S3Settings.Keys(
                new Secret(required("access-key", both)), new Secret(required("secret-key", both)), token));
    }

    private Endpoint endpointAtUrl() {
        Endpoint endpoint = values.value(key("url"), Endpoint::of)
                .orElseThrow(() -> values.missing(key("url"), "give the server's URL"));
        Optional<Secret> password = values.secret(key("password"));
        if (password.isPresent() || values.text(key("username")).isPresent()) {
            endpoint =
                    endpoint.withLogin(required("username", "a password needs one"), password.orElse(new Secret("")));
        }
        return withTransport(endpoint);
    }

    private Endpoint withTransport(Endpoint endpoint) {
        values.allowSection(key("headers"));
        for (String header : headerNames()) {
            endpoint = withHeader(endpoint, "headers." + header, header);
        }
        Optional<Path> certificate = pem("client-certificate", "CERTIFICATE");
        Optional<Path> privateKey = pem("client-key", "(RSA |EC )?PRIVATE KEY");
        if (certificate.isPresent() != privateKey.isPresent()) {
            throw values.missing(
                    key(certificate.isPresent() ? "client-key" : "client-certificate"),
                    "client-certificate and client-key go together");
        }
        var tls = new Endpoint.Tls(
                pem("ca-certificate", "CERTIFICATE"),
                certificate.map(it -> new Endpoint.Identity(it, privateKey.orElseThrow())));
        return endpoint.withTls(tls)
                .withTenant(values.text(key("tenant")))
                .withStallTimeout(values.duration(key("stall-timeout")).orElse(Endpoint.DEFAULT_STALL_TIMEOUT));
    }

    /** Those of the file, and those that only the environment has, where '_' stands for '-'. */
    private List<String> headerNames() {
        var names = new ArrayList<>(values.keysBelow(key("headers.")));
        List<String> inFile = names.stream().map(SettingsValues::variableOf).toList();
        String prefix = SettingsValues.variableOf(key("headers."));
        env.keySet().stream()
                .filter(variable -> variable.startsWith(prefix))
                .map(variable -> variable.substring(prefix.length()))
                .filter(header -> !inFile.contains(header))
                .forEach(header -> names.add(header.toLowerCase(Locale.ROOT).replace('_', '-')));
        return names;
    }

    private Endpoint withHeader(Endpoint endpoint, String setting, String header) {
        return values.value(key(setting), value -> endpoint.withHeader(header, value))
                .orElse(endpoint);
    }

    /** TLS would find a wrong file only at the first connection, where it looks like an outage. */
    private Optional<Path> pem(String setting, String label) {
        Optional<Path> file = values.path(key(setting));
        if (file.isPresent()) {
            String text;
            try {
                text = Files.readString(file.get(), StandardCharsets.ISO_8859_1);
            } catch (IOException e) {
                throw values.bad(key(setting), "cannot read " + file.get());
            }
            if (!Pattern.compile("-----BEGIN " + label + "-----").matcher(text).find()) {
                String wanted = label.equals("CERTIFICATE") ? "certificate" : "unencrypted private key";
                throw values.bad(key(setting), file.get() + " holds no " + wanted + " in PEM form");
            }
        }
        return file;
    }

    private String required(String setting, String what) {
        return values.text(key(setting)).orElseThrow(() -> values.missing(key(setting), what));
    }

    private String key(String setting) {
        return REMOTES + "." + name + "." + setting;
    }

    private static double rate(String text) {
        if (!text.matches("\\d{1,9}(\\.\\d{1,4})?|\\.\\d{1,4}")) {
            throw new IllegalArgumentException("'" + text + "' is not a number such as 50 or 0.5");
        }
        return Double.parseDouble(text);
    }
}
