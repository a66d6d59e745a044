package dev.sluice.remote.s3;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Digests;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.download.HttpFile;
import dev.sluice.remote.limit.Throttle;
import dev.sluice.remote.settings.Secret;
import dev.sluice.remote.wire.Body;
import dev.sluice.remote.wire.FailureClassifier;
import dev.sluice.remote.wire.Reply;
import dev.sluice.remote.wire.ReplyTimeout;
import dev.sluice.remote.wire.Request;
import dev.sluice.remote.wire.Wire;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes signed requests to one bucket, and sorts its errors by their codes, since their statuses mislead. */
final class Bucket implements AutoCloseable {
    private static final String NO_BODY = Digests.sha256Hex(new byte[0]);

    /** Headers that describe an object. S3 refuses many of them on a request that does not begin one. */
    private static final Pattern OF_AN_OBJECT = Pattern.compile(
            "(?!x-amz-(server-side-encryption-customer-|request-payer|expected-bucket-owner))"
                    + "(x-amz-.*|content-.*|cache-control|expires)",
            Pattern.CASE_INSENSITIVE);

    private final S3Settings settings;
    private final Wire wire;
    private final Signer signer;
    private final BodyChecksums checksums;
    private final Function<String, Map<String, String>> headersByName;
    private final @Nullable DefaultChain chain;
    private final Map<String, String> ofObjects = new HashMap<>();
    private final Map<String, String> ofAllRequests = new HashMap<>();
    private volatile S3Settings.@Nullable Keys hidden;

    Bucket(Vertx vertx, S3Settings settings, Throttle throttle) {
        this.settings = settings;
        signer = new Signer(settings.region());
        checksums = new BodyChecksums(settings);
        chain = settings.keys().isEmpty() ? new DefaultChain(vertx, settings.endpoint()) : null;
        headersByName = settings.endpoint().headerRules().compile();
        Map<String, Secret> headers = settings.endpoint().headers();
        headers.forEach((name, value) ->
                (OF_AN_OBJECT.matcher(name).matches() ? ofObjects : ofAllRequests).put(name, value.reveal()));
        wire = new Wire(vertx, settings.endpoint(), throttle, this::sign);
    }

    /** The headers for a request that begins an object, to add to. */
    Map<String, String> describe(Upload upload) {
        var headers = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        // Any other character is not signed as it is sent, and a bad signature would hold the whole remote.
        boolean ascii = upload.contentType().chars().allMatch(c -> c >= ' ' && c < 0x7f);
        headers.put("Content-Type", ascii ? upload.contentType() : "application/octet-stream");
        headers.put(S3Object.MTIME, S3Object.mtime(upload.source().modifiedAt()));
        headers.putAll(ofObjects);
        headers.putAll(headersByName.apply(upload.path()));
        return headers;
    }

    /**
     * A request about an object, or for the empty path, the bucket.
     *
     * @param query empty, or in the form that {@link Signer} needs
     */
    Request request(String method, String path, String query, Map<String, String> headers, Body body) {
        var request = new Request(method, wire.target(path) + (query.isEmpty() ? "" : "?" + query), headers, body);
        boolean completesUpload = method.equals("POST") && query.startsWith("uploadId=");
        return completesUpload ? request.with(ReplyTimeout.LONG_BODY) : request;
    }

    Request request(String method, String path, String query) {
        return request(method, path, query, Map.of(), Body.none());
    }

    <T> Result<T> send(Request request, Lane lane, Function<Reply, Result<T>> classify) throws InterruptedException {
        return wire.send(request, lane, reply -> {
            checksums.heard(reply);
            return classify.apply(reply);
        });
    }

    BodyChecksums checksums() {
        return checksums;
    }

    Wire wire() {
        return wire;
    }

    /** The failure for an answer that is not the expected one, whatever its status. */
    <T> Result<T> failed(Reply reply) {
        return new Result.Failed<>(failureOf(reply));
    }

    /** Google's store unpacks an object that is stored with gzip, unless that is asked for. */
    Optional<HttpFile> open(String path, long expectedSize, Lane lane) throws FailureException, InterruptedException {
        Optional<HttpFile> file =
                HttpFile.open(new HttpFile.Address(wire, path, "identity", this::failureOf, lane), expectedSize);
        boolean unpacked = file.map(HttpFile::head)
                .filter(head -> head.header("x-goog-stored-content-encoding").equals("gzip")
                        && head.header("Content-Encoding").isEmpty())
                .isPresent();
        return unpacked
                ? HttpFile.open(new HttpFile.Address(wire, path, "gzip", this::failureOf, lane), expectedSize)
                : file;
    }

    private Failure failureOf(Reply reply) {
        Failure failure = classify(reply, S3Document.of(reply));
        if (failure instanceof Failure.Refused && chain != null) {
            chain.close();
        }
        return failure;
    }

    @Override
    public void close() {
        wire.close();
        if (chain != null) {
            chain.close();
        }
    }

    private void sign(Map<String, String> headers, Request request) throws FailureException, InterruptedException {
        headers.putAll(ofAllRequests);
        headers.putIfAbsent(Signer.BODY_DIGEST, NO_BODY);
        S3Settings.Keys keys = chain != null ? chain.keys() : settings.keys().orElseThrow();
        if (!keys.equals(hidden)) {
            var secrets = new ArrayList<>(List.of(keys.accessKey(), keys.secretKey()));
            keys.sessionToken().ifPresent(secrets::add);
            wire.failures().hide(secrets);
            hidden = keys;
        }
        signer.sign(request.method(), request.target(), headers, keys, Instant.now());
    }

    private Failure classify(Reply reply, S3Document error) {
        FailureClassifier failures = wire.failures();
        String code = failures.quote(error.code());
        String region = error.field("Region").isEmpty() ? reply.header("x-amz-bucket-region") : error.field("Region");
        boolean misdirected = reply.status() == 301
                || code.equals("AuthorizationHeaderMalformed")
                || code.equals("IllegalLocationConstraintException");
        if (misdirected && !region.isEmpty() && !region.equals(settings.region())) {
            return new Failure.Refused("wrong region: the bucket is in " + failures.quote(region) + ", not in "
                    + settings.region() + "; set the remote's region, or AWS_REGION for a URL");
        }
        if (code.isEmpty()) {
            return reply.ok() ? new Failure.Retryable("the answer was not a whole S3 result") : failures.of(reply);
        }
        String reason = code + ": " + failures.quote(error.field("Message"));
        return switch (code) {
            case "SlowDown", "SlowDownWrite", "SlowDownRead", "ServiceUnavailable", "Throttling", "TooManyRequests" ->
                new Failure.Busy(reason);
            case "RequestTimeTooSkewed" ->
                new Failure.Refused(code + ": this machine's clock is wrong; it says " + Instant.now()
                        + ", and the server's says " + failures.quote(reply.header("Date")));
            // Some stores quote the request in the message of these, session token and all.
            case "InvalidAccessKeyId" -> new Failure.Refused(code + ": the access key is not known");
            case "SignatureDoesNotMatch" -> new Failure.Refused(code + ": the secret key is wrong");
            case "ExpiredToken", "InvalidToken", "InvalidTokenId", "TokenRefreshRequired" ->
                new Failure.Refused(code + ": the session token has expired or is not valid");
            case "AccountProblem",
                    "AllAccessDisabled",
                    "AuthorizationHeaderMalformed",
                    "IllegalLocationConstraintException",
                    "InvalidBucketName",
                    "InvalidRegion",
                    "InvalidSecurity",
                    "InvalidStorageClass",
                    "NoSuchBucket",
                    "NotSignedUp",
                    "PermanentRedirect",
                    "TemporaryRedirect" -> new Failure.Refused(reason);
            case "QuotaExceeded", "XMinioAdminBucketQuotaExceeded", "XMinioStorageFull" -> new Failure.Down(reason);
            case "InternalError" -> new Failure.Retryable(reason, Failure.Symptom.REJECTED);
            case "BadDigest",
                    "IncompleteBody",
                    "RequestTimeout",
                    "XAmzContentChecksumMismatch",
                    "XAmzContentSHA256Mismatch" -> new Failure.Retryable(reason);
            case "EntityTooLarge", "KeyTooLongError" -> new Failure.Permanent(reason);
            case "InvalidObjectState" ->
                new Failure.Permanent(code + ": the object is archived, and must be restored before it can be read");
            default -> reply.ok() ? new Failure.Retryable(reason) : FailureClassifier.byStatus(reply.status(), reason);
        };
    }
}
