package dev.sluice.remote.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Digests;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Checkpoint;
import dev.sluice.remote.capability.Checkpoint.Plan;
import dev.sluice.remote.capability.Receipt;
import dev.sluice.remote.capability.Source;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.download.Checksums;
import dev.sluice.remote.objects.PartSender;
import dev.sluice.remote.wire.Body;
import dev.sluice.remote.wire.Reply;
import dev.sluice.remote.wire.Request;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** One try at sending one file to S3 in equal parts, from where its checkpoint left off. */
final class MultipartUpload {
    /** Marks the object with the source's version, so that we know it as ours if the reply to completing it is lost. */
    private static final String MARK = "x-amz-meta-sluice-version";

    private static final int MAX_PARTS = 10_000;
    private static final int MAX_PARTS_ON_ANY_STORE = 1_000;

    private final Bucket bucket;
    private final Upload upload;
    private final Source source;
    private final Lane lane;
    private final long minPartSize;
    private final PartSender parts;
    private final String mark;

    MultipartUpload(Bucket bucket, Upload upload, Lane lane, long minPartSize, PartSender parts) {
        this.bucket = bucket;
        this.upload = upload;
        this.lane = lane;
        this.minPartSize = minPartSize;
        this.parts = parts;
        source = upload.source();
        mark = Digests.sha256Hex((source.version() + upload.idempotencyKey()).getBytes(UTF_8))
                .substring(0, 32);
    }

    /** Some stores take only 1,000 parts, so there are more only if the parts cannot be larger. */
    static long partSize(long fileSize, long min) throws FailureException {
        if (fileSize > MAX_PARTS * S3Settings.Parts.MAX_SIZE) {
            throw new FailureException(new Failure.Permanent("the file is larger than S3's 10,000 parts of 5 GiB"));
        }
        return Math.clamp(Math.ceilDiv(fileSize, MAX_PARTS_ON_ANY_STORE), min, S3Settings.Parts.MAX_SIZE);
    }

    /** Returns once the object is there. */
    Receipt send() throws FailureException, InterruptedException {
        Optional<Checkpoint.Saved> saved = parts.resumable();
        Optional<Receipt> sent = finish(saved.isPresent() ? saved.get() : begin());
        if (sent.isEmpty()) {
            sent = finish(begin());
        }
        return sent.orElseThrow(() -> new FailureException(new Failure.Retryable("the store lost the upload's parts")));
    }

    private Checkpoint.Saved begin() throws FailureException, InterruptedException {
        long partSize = partSize(source.size(), minPartSize);
        Map<String, String> headers = bucket.describe(upload);
        headers.put(MARK, mark);
        boolean offersCrc32c = bucket.checksums().offersCrc32c();
        if (offersCrc32c) {
            headers.put(BodyChecksums.ALGORITHM, "CRC32C");
        }
        Request request = bucket.request("POST", upload.path(), "uploads=", headers, parts.message(new byte[0]));
        record Begun(String id, boolean crc32c) {}
        Begun begun = bucket.<Begun>send(request, lane, reply -> {
                    String id = S3Document.of(reply).field("UploadId");
                    boolean agreed = offersCrc32c
                            && reply.header(BodyChecksums.ALGORITHM).equals("CRC32C");
                    return reply.ok() && !id.isEmpty() ? new Result.Ok<>(new Begun(id, agreed)) : bucket.failed(reply);
                })
                .orThrow();
        return parts.begin(begun.id, partSize, begun.crc32c);
    }

    /** Empty if the store no longer has the upload, and the object is not there either. */
    private Optional<Receipt> finish(Checkpoint.Saved saved) throws FailureException, InterruptedException {
        Plan plan = saved.plan();
        Optional<PartSender.Sent> sent = parts.send(
                saved, new Checksums(source), (number, body, checksum) -> putPart(plan, number, body, checksum));
        if (sent.isEmpty()) {
            return Optional.empty();
        }
        Optional<String> etag = complete(plan, sent.get());
        return (etag.isPresent() ? etag : etagIfOurs())
                .map(version -> new Receipt(sent.get().sha256(), version));
    }

    /** The signature covers the checksum; a third digest of each byte would add nothing. */
    private Result<Optional<String>> putPart(Plan plan, int number, Body body, String checksum)
            throws InterruptedException {
        var headers = Map.of(
                plan.crc32c() ? BodyChecksums.CRC32C : "Content-MD5",
                checksum,
                Signer.BODY_DIGEST,
                Signer.UNSIGNED_BODY);
        return bucket.send(
                bucket.request("PUT", upload.path(), "partNumber=" + number + "&" + query(plan), headers, body),
                lane,
                this::etagOf);
    }

    private Result<Optional<String>> etagOf(Reply reply) {
        if (reply.ok() && !reply.header("ETag").isEmpty()) {
            return new Result.Ok<>(Optional.of(reply.header("ETag")));
        }
        return S3Document.of(reply).code().equals("NoSuchUpload")
                ? new Result.Ok<>(Optional.empty())
                : bucket.failed(reply);
    }

    /** S3 sends its 200 before it starts on this, so only the document says whether it worked. Gives the ETag. */
    private Optional<String> complete(Plan plan, PartSender.Sent sent) throws FailureException, InterruptedException {
        var xml = new StringBuilder("<CompleteMultipartUpload xmlns=\"http://s3.amazonaws.com/doc/2006-03-01/\">");
        sent.tags()
                .forEach((number, etag) -> xml.append("<Part><PartNumber>" + number + "</PartNumber><ETag>"
                        + etag.replace("&", "&amp;").replace("<", "&lt;") + "</ETag>"
                        + (plan.crc32c()
                                ? "<ChecksumCRC32C>" + sent.crc32cs().get(number - 1) + "</ChecksumCRC32C>"
                                : "")
                        + "</Part>"));
        byte[] body = xml.append("</CompleteMultipartUpload>").toString().getBytes(UTF_8);
        var headers = Map.of("Content-Type", "application/xml", Signer.BODY_DIGEST, Digests.sha256Hex(body));
        Body list = parts.message(body);
        return sendWithRetries(bucket.request("POST", upload.path(), query(plan), headers, list), reply -> {
            S3Document answer = S3Document.of(reply);
            if (reply.ok() && answer.root().equals("CompleteMultipartUploadResult")) {
                return new Result.Ok<>(Optional.of(Reply.bare(answer.field("ETag"))));
            }
            return answer.code().equals("NoSuchUpload") || answer.code().equals("InvalidPart")
                    ? new Result.Ok<>(Optional.empty())
                    : bucket.failed(reply);
        });
    }

    /** Credentials that may only write cannot look, and then the file goes again. */
    private Optional<String> etagIfOurs() throws FailureException, InterruptedException {
        return sendWithRetries(
                bucket.request("HEAD", upload.path(), ""),
                reply -> reply.ok() || reply.status() == 403 || reply.status() == 404
                        ? new Result.Ok<>(Optional.of(reply.etag())
                                .filter(_ -> reply.header(MARK).equals(mark)
                                        && reply.header("Content-Length").equals(Long.toString(source.size()))))
                        : bucket.failed(reply));
    }

    private <T> T sendWithRetries(Request request, Function<Reply, Result<T>> classify)
            throws FailureException, InterruptedException {
        return parts.withRetries(() -> bucket.send(request, lane, classify));
    }

    private static String query(Plan plan) {
        return "uploadId=" + SdkHttpUtils.urlEncode(plan.uploadId());
    }
}
