package dev.sluice.remote.s3;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Digests;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.remote.auth.Probe;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Content;
import dev.sluice.remote.capability.Entry;
import dev.sluice.remote.capability.Receipt;
import dev.sluice.remote.capability.Requester;
import dev.sluice.remote.capability.Source;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.check.Diagnosis;
import dev.sluice.remote.objects.HashedBody;
import dev.sluice.remote.objects.ObjectListing;
import dev.sluice.remote.objects.PartWindow;
import dev.sluice.remote.wire.Body;
import dev.sluice.remote.wire.Reply;
import dev.sluice.remote.wire.Request;
import io.vertx.core.Vertx;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** A bucket. It stores objects with plain bodies and a checksum in a header, which no store mistakes for content. */
public final class S3Remote extends Remote
        implements Capability.Write,
                Capability.Stat,
                Capability.Read,
                Capability.Browse,
                Capability.Delete,
                Capability.Multipart,
                Diagnosis.Source {
    private final S3Settings settings;
    private final Bucket bucket;
    private final Etags etags;
    private final PartWindow window = new PartWindow(throttle);
    private volatile boolean takesConditionalDeletes = true;

    /** Connects, and looks for credentials, only when it is first used. */
    public S3Remote(Vertx vertx, S3Settings settings) {
        super(settings);
        this.settings = settings;
        bucket = new Bucket(vertx, settings, throttle);
        etags = new Etags(settings);
    }

    @Override
    public Result<Receipt> put(Upload upload, Lane lane) throws InterruptedException {
        try {
            return upload.source().size() <= settings.parts().threshold()
                    ? putWhole(upload, lane)
                    : putInParts(upload, lane);
        } catch (FailureException e) {
            return e.result();
        }
    }

    /**
     * The answer to a HEAD has no error code. Without the right to list, a missing key is 403; and whatever else a 400 or
     * 403 means, the PUT that follows will name it.
     */
    @Override
    public Result<Boolean> exists(String path, Lane lane) throws InterruptedException {
        return bucket.send(bucket.request("HEAD", path, ""), lane, reply -> switch (reply.status()) {
            case 200 -> new Result.Ok<>(true);
            case 400, 403, 404 -> new Result.Ok<>(false);
            default -> bucket.failed(reply);
        });
    }

    @Override
    public Optional<Source> open(String path, long expectedSize, Lane lane)
            throws FailureException, InterruptedException {
        return bucket.open(path, expectedSize, lane).map(file -> new S3Object(file, etags));
    }

    @Override
    public Optional<Entry> entry(String path, String key, Lane lane) throws FailureException, InterruptedException {
        return bucket.open(path, Long.MAX_VALUE, lane).map(file -> new S3Object(file, etags).entry(key));
    }

    @Override
    public boolean isVersion(String earlier, Entry.File now) {
        String etag = S3Object.etagOf(earlier);
        return !etag.isEmpty() && etag.equals(S3Object.etagOf(now.version()));
    }

    @Override
    public boolean list(String path, Entry.Selection selection, Entry.Sink found, Requester requester)
            throws FailureException, InterruptedException {
        return new ObjectListing(new BucketPages(bucket, etags), this).list(path, selection, found, requester);
    }

    @Override
    public boolean sorted() {
        return true;
    }

    @Override
    public boolean listsTrueMd5s() {
        return etags.areMd5s();
    }

    /** It looks first, since only some stores obey If-Match. A batch could not be made conditional at all. */
    @Override
    public Result<Deletion> delete(String path, String version, Lane lane) throws InterruptedException {
        try {
            Reply head = bucket.<Reply>send(
                            bucket.request("HEAD", path, ""),
                            lane,
                            reply ->
                                    reply.ok() || reply.status() == 404 ? new Result.Ok<>(reply) : bucket.failed(reply))
                    .orThrow();
            if (!head.ok()) {
                return new Result.Ok<>(Deletion.ABSENT);
            }
            boolean same = version.equals(head.etag()) || version.equals(S3Object.versionOf(head));
            return same ? deleteIfMatch(path, head.etag(), lane) : new Result.Ok<>(Deletion.CHANGED);
        } catch (FailureException e) {
            return e.result();
        }
    }

    @Override
    public Result<String> check(Lane lane) throws InterruptedException {
        return bucket.send(listOne(), lane, this::checked);
    }

    @Override
    public Diagnosis diagnose(Lane lane) throws InterruptedException {
        return new Probe(bucket.wire(), settings.endpoint()).signed(listOne(), lane, this::checked);
    }

    @Override
    public Result<Boolean> abort(String path, String uploadId, Lane lane) throws InterruptedException {
        return bucket.send(
                bucket.request("DELETE", path, "uploadId=" + SdkHttpUtils.urlEncode(uploadId)),
                lane,
                reply -> reply.ok() || reply.status() == 404 ? new Result.Ok<>(reply.ok()) : bucket.failed(reply));
    }

    @Override
    public void close() {
        bucket.close();
    }

    private Request listOne() {
        return bucket.request("GET", "", "list-type=2&max-keys=1");
    }

    private Result<String> checked(Reply reply) {
        S3Document answer = S3Document.of(reply);
        if (answer.root().equals("ListBucketResult")) {
            return new Result.Ok<>("the bucket is there, and takes the credentials");
        }
        return answer.code().equals("AccessDenied")
                ? new Result.Ok<>("the credentials are known, but may not list the bucket; uploads may still work")
                : bucket.failed(reply);
    }

    private Result<Deletion> deleteIfMatch(String path, String etag, Lane lane) throws InterruptedException {
        boolean conditional = takesConditionalDeletes && !etag.isEmpty();
        Map<String, String> headers = conditional ? Map.of("If-Match", '"' + etag + '"') : Map.of();
        Result<Deletion> result = bucket.send(bucket.request("DELETE", path, "", headers, Body.none()), lane, reply -> {
            if (reply.status() == 501) {
                takesConditionalDeletes = false;
            }
            S3Document answer = S3Document.of(reply);
            if (reply.status() == 412 || answer.code().equals("NoSuchKey")) {
                return new Result.Ok<>(reply.status() == 412 ? Deletion.CHANGED : Deletion.ABSENT);
            }
            return reply.ok() && answer.code().isEmpty() ? new Result.Ok<>(Deletion.DELETED) : bucket.failed(reply);
        });
        return conditional && !takesConditionalDeletes && result instanceof Result.Failed
                ? deleteIfMatch(path, etag, lane)
                : result;
    }

    private Result<Receipt> putWhole(Upload upload, Lane lane) throws FailureException, InterruptedException {
        try (Content content = upload.stage()) {
            BodyChecksums checksums = bucket.checksums();
            var digests = new HashMap<String, MessageDigest>();
            if (!checksums.needsNoMd5()) {
                digests.put("Content-MD5", Digests.md5());
            }
            if (checksums.offersCrc32c()) {
                digests.put(BodyChecksums.CRC32C, Digests.crc32c());
            }
            HashedBody file = HashedBody.of(
                    content, upload.progress(), throttle, digests.values().toArray(MessageDigest[]::new));
            Map<String, String> headers = bucket.describe(upload);
            headers.put(Signer.BODY_DIGEST, file.sha256());
            digests.forEach((header, digest) -> headers.put(header, Digests.base64(digest)));
            return bucket.send(bucket.request("PUT", upload.path(), "", headers, file.body()), lane, reply -> {
                if (!reply.ok()) {
                    return bucket.failed(reply);
                }
                Optional.ofNullable(headers.get(BodyChecksums.CRC32C)).ifPresent(sent -> checksums.heard(reply, sent));
                return new Result.Ok<>(new Receipt(file.sha256(), reply.etag()));
            });
        }
    }

    private Result<Receipt> putInParts(Upload upload, Lane lane) throws FailureException, InterruptedException {
        return new Result.Ok<>(window.send(
                upload,
                parts -> new MultipartUpload(
                                bucket, upload, lane, settings.parts().size(), parts)
                        .send()));
    }
}
