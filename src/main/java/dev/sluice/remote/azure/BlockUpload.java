package dev.sluice.remote.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Checkpoint;
import dev.sluice.remote.capability.Receipt;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.download.Checksums;
import dev.sluice.remote.objects.PartSender;
import dev.sluice.remote.wire.Body;
import dev.sluice.remote.wire.Reply;
import dev.sluice.remote.wire.Request;
import dev.sluice.remote.wire.Xml;
import java.util.Base64;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * One try at sending one file in blocks, from where its checkpoint left off. A block's id is the upload's random id and
 * then the block's number, so no other upload's blocks can become part of this one.
 */
record BlockUpload(Container container, Upload upload, Lane lane, long minBlockSize, PartSender blocks) {
    static final long MAX_BLOCK_SIZE = 4000L << 20;
    private static final int MAX_BLOCKS = 50_000;

    /** The lengths of an id, in bytes. A shorter one would leave too little that is random. */
    private static final int MIN_ID = 8;

    private static final int USUAL_ID = 16;

    /** Returns once the blob is there. */
    Receipt send() throws FailureException, InterruptedException {
        Optional<Checkpoint.Saved> saved = blocks.resumable();
        Optional<Receipt> sent = finish(saved.isPresent() ? saved.get() : begin());
        if (sent.isEmpty()) {
            sent = finish(begin());
        }
        return sent.orElseThrow(() -> new FailureException(
                new Failure.Retryable("the store lost the upload's blocks, or has others with ids of another length")));
    }

    private Checkpoint.Saved begin() throws FailureException, InterruptedException {
        long blockSize = Math.max(minBlockSize, Math.ceilDiv(upload.source().size(), MAX_BLOCKS));
        if (blockSize > MAX_BLOCK_SIZE) {
            throw new FailureException(
                    new Failure.Permanent("the file is larger than Azure's 50,000 blocks of 4,000 MiB"));
        }
        var id = new byte[idLength() - Short.BYTES];
        ThreadLocalRandom.current().nextBytes(id);
        return blocks.begin(HexFormat.of().formatHex(id), blockSize, false);
    }

    /** All ids at one path must be of one length, also those that another program has left. Credentials that may only write cannot look. */
    private int idLength() throws FailureException, InterruptedException {
        Request request = container.request(
                "GET", upload.path(), "comp=blocklist&blocklisttype=all", Map.of(), blocks.message(new byte[0]));
        Reply list = blocks.withRetries(() -> container.wire().<Reply>send(request, lane, reply -> {
            Result<Reply> failed = container.failed(reply);
            return reply.ok() || failed instanceof Result.Failed<Reply>(Failure.Permanent _)
                    ? new Result.Ok<>(reply)
                    : failed;
        }));
        // The uncommitted come last. Of a long list only the start has been read, whose last id may be cut.
        List<Xml.Element> elements = Container.document(list).elements();
        for (int i = elements.size() - 1; i > 0; i--) {
            if (elements.get(i).name().equals("Size")) {
                int length =
                        elements.get(i - 1).text().toString().replace("=", "").length() * 3 / 4;
                return length < MIN_ID ? USUAL_ID : length;
            }
        }
        return USUAL_ID;
    }

    /** Empty if the store no longer has the blocks: it drops them after a week, or when the blob is written. */
    private Optional<Receipt> finish(Checkpoint.Saved saved) throws FailureException, InterruptedException {
        var checksums = new Checksums(upload.source(), true);
        Optional<PartSender.Sent> sent =
                blocks.send(saved, checksums, (number, body, md5) -> putBlock(idOf(saved.plan(), number), body, md5));
        if (sent.isEmpty()) {
            return Optional.empty();
        }
        return commit(sent.get().tags().values(), checksums.md5())
                .map(etag -> new Receipt(sent.get().sha256(), etag));
    }

    private Result<Optional<String>> putBlock(String id, Body body, String md5) throws InterruptedException {
        Request request = container.request(
                "PUT",
                upload.path(),
                "comp=block&blockid=" + SdkHttpUtils.urlEncode(id),
                Map.of("Content-MD5", md5),
                body);
        return container.wire().send(request, lane, reply -> unlessGone(reply, id));
    }

    /** "Latest" also finds a block that is committed, so this can be repeated if its answer is lost. Gives the ETag. */
    private Optional<String> commit(Collection<String> ids, String md5) throws FailureException, InterruptedException {
        String xml = ids.stream()
                .collect(Collectors.joining(
                        "</Latest><Latest>",
                        "<?xml version=\"1.0\" encoding=\"utf-8\"?><BlockList><Latest>",
                        "</Latest></BlockList>"));
        Map<String, String> headers = container.describe(upload);
        headers.put(
                "x-ms-blob-content-md5",
                Base64.getEncoder().encodeToString(HexFormat.of().parseHex(md5)));
        Request request =
                container.request("PUT", upload.path(), "comp=blocklist", headers, blocks.message(xml.getBytes(UTF_8)));
        return blocks.withRetries(() -> container.wire().send(request, lane, reply -> unlessGone(reply, reply.etag())));
    }

    private Result<Optional<String>> unlessGone(Reply reply, String value) {
        if (reply.status() == 201) {
            return new Result.Ok<>(Optional.of(value));
        }
        return Container.code(reply).matches("InvalidBlockList|InvalidBlobOrBlock")
                ? new Result.Ok<>(Optional.empty())
                : container.failed(reply);
    }

    private static String idOf(Checkpoint.Plan plan, int number) {
        HexFormat hex = HexFormat.of();
        return Base64.getEncoder().encodeToString(hex.parseHex(plan.uploadId() + hex.toHexDigits((short) number)));
    }
}
