package dev.sluice.remote.s3;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Digests;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Source;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.wire.Body;
import io.vertx.core.Vertx;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** Stores objects with plain bodies and a Content-MD5, which every store checks and none mistakes for content. */
public final class S3Remote extends Remote implements Capability.Write, Capability.Stat, Capability.Multipart {
    private final S3Settings settings;
    private final Bucket bucket;
    private final AtomicInteger filesInParts = new AtomicInteger();

    /** Connects, and looks for credentials, only when it is first used. */
    public S3Remote(Vertx vertx, S3Settings settings) {
        super(settings);
        this.settings = settings;
        bucket = new Bucket(vertx, settings, throttle);
    }

    @Override
    public Result<String> put(Upload upload, Lane lane) throws InterruptedException {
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
    public Result<String> check(Lane lane) throws InterruptedException {
        return bucket.send(bucket.request("GET", "", "list-type=2&max-keys=1"), lane, reply -> {
            S3Document answer = S3Document.of(reply);
            if (answer.root().equals("ListBucketResult")) {
                return new Result.Ok<>("the bucket is there, and takes the credentials");
            }
            return answer.code().equals("AccessDenied")
                    ? new Result.Ok<>("the credentials are known, but may not list the bucket; uploads may still work")
                    : bucket.failed(reply);
        });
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

    private Result<String> putWhole(Upload upload, Lane lane) throws FailureException, InterruptedException {
        Source source = upload.source();
        var sha256 = Digests.sha256();
        var md5 = Digests.md5();
        Body body;
        if (Body.isSmall(source, throttle)) {
            byte[] bytes = source.readAll();
            sha256.update(bytes);
            md5.update(bytes);
            body = Body.of(bytes, upload.progress());
        } else {
            Hashing.digest(source, 0, source.size(), sha256, md5);
            body = Body.of(source, 0, source.size(), upload.progress());
        }
        String digest = Digests.hex(sha256);
        Map<String, String> headers = bucket.describe(upload);
        headers.put(Signer.BODY_DIGEST, digest);
        headers.put("Content-MD5", Hashing.contentMd5(md5));
        return bucket.send(
                bucket.request("PUT", upload.path(), "", headers, body),
                lane,
                reply -> reply.ok() ? new Result.Ok<>(digest) : bucket.failed(reply));
    }

    private Result<String> putInParts(Upload upload, Lane lane) throws FailureException, InterruptedException {
        filesInParts.incrementAndGet();
        try {
            return new Result.Ok<>(
                    new MultipartUpload(bucket, upload, lane, settings.parts().size(), this::openPartsPerFile).send());
        } finally {
            filesInParts.decrementAndGet();
        }
    }

    /** Enough to fill the slots while the next parts are hashed; few enough that those are still cached when they go. */
    private int openPartsPerFile() {
        int slots = Math.max(1, throttle.ceiling());
        return Math.clamp(2L * slots / Math.max(1, filesInParts.get()), 1, slots + 2);
    }
}
