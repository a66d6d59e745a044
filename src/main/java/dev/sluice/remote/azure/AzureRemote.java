package dev.sluice.remote.azure;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Digests;
import dev.sluice.remote.Failure;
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
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** A container. It stores block blobs, each with its MD5 and its source's time. */
public final class AzureRemote extends Remote
        implements Capability.Write,
                Capability.Stat,
                Capability.Read,
                Capability.Browse,
                Capability.Delete,
                Capability.Multipart,
                Diagnosis.Source {
    /** Azure drops dots at the end of a name or a folder, and its emulator does not. */
    private static final Pattern LAST_DOT = Pattern.compile("\\.(/|\\z)");

    private final AzureSettings settings;
    private final Container container;
    private final PartWindow window = new PartWindow(throttle);

    /** Connects, and looks for credentials, only when it is first used. */
    AzureRemote(Vertx vertx, AzureSettings settings, Supplier<TokenSource> tokens) {
        super(settings);
        this.settings = settings;
        container = new Container(vertx, settings, throttle, tokens);
    }

    @Override
    public Result<Receipt> put(Upload upload, Lane lane) throws InterruptedException {
        try {
            checkName(upload.path());
            return upload.source().size() <= settings.threshold()
                    ? putWhole(upload, lane)
                    : new Result.Ok<>(window.send(
                            upload,
                            blocks -> new BlockUpload(container, upload, lane, settings.blockSize(), blocks).send()));
        } catch (FailureException e) {
            return e.result();
        }
    }

    /** Credentials that may only write cannot look. Whatever else a 403 means, the PUT that follows will name it. */
    @Override
    public Result<Boolean> exists(String path, Lane lane) throws InterruptedException {
        return container
                .wire()
                .send(
                        container.request("HEAD", path, ""),
                        lane,
                        reply -> reply.ok() || isAbsent(reply) || reply.status() == 403
                                ? new Result.Ok<>(reply.ok())
                                : container.failed(reply));
    }

    @Override
    public Optional<Source> open(String path, long expectedSize, Lane lane)
            throws FailureException, InterruptedException {
        checkName(path);
        return container.open(path, expectedSize, lane).map(blob -> blob);
    }

    @Override
    public Optional<Entry> entry(String path, String key, Lane lane) throws FailureException, InterruptedException {
        checkName(path);
        return container.open(path, Long.MAX_VALUE, lane).map(blob -> blob.entry(key));
    }

    /** It is not {@link #sorted}, since an account with a hierarchical namespace puts a slash before all other characters. */
    @Override
    public boolean list(String path, Entry.Selection selection, Entry.Sink found, Requester requester)
            throws FailureException, InterruptedException {
        return new ObjectListing(new BlobPages(container), this).list(path, selection, found, requester);
    }

    @Override
    public boolean listsTrueMd5s() {
        return true;
    }

    @Override
    public Result<Deletion> delete(String path, String version, Lane lane) throws InterruptedException {
        if (!version.matches("\\w+")) {
            return new Result.Ok<>(Deletion.CHANGED);
        }
        Request request = container.request("DELETE", path, "", Map.of("If-Match", '"' + version + '"'), Body.none());
        Result<Deletion> result = container.wire().send(request, lane, reply -> {
            if (reply.ok() || isAbsent(reply)) {
                return new Result.Ok<>(reply.ok() ? Deletion.DELETED : Deletion.ABSENT);
            }
            return Container.code(reply).equals("ConditionNotMet")
                    ? new Result.Ok<>(Deletion.CHANGED)
                    : container.failed(reply);
        });
        // The condition also fails for a blob that is not there.
        return result.equals(new Result.Ok<>(Deletion.CHANGED)) ? changedOrAbsent(path, lane) : result;
    }

    /** Azure has no request that drops blocks and leaves the blob. It drops them itself after a week. */
    @Override
    public Result<Boolean> abort(String path, String uploadId, Lane lane) {
        return new Result.Ok<>(false);
    }

    @Override
    public Result<String> check(Lane lane) throws InterruptedException {
        return container.wire().send(listOne(), lane, this::checked);
    }

    @Override
    public Diagnosis diagnose(Lane lane) throws InterruptedException {
        return new Probe(container.wire(), settings.endpoint()).signed(listOne(), lane, this::checked);
    }

    @Override
    public void close() {
        container.close();
    }

    private Result<Receipt> putWhole(Upload upload, Lane lane) throws FailureException, InterruptedException {
        try (Content content = upload.stage()) {
            var md5 = Digests.md5();
            HashedBody file = HashedBody.of(content, upload.progress(), throttle, md5);
            Map<String, String> headers = container.describe(upload);
            headers.put("x-ms-blob-type", "BlockBlob");
            headers.put("Content-MD5", Digests.base64(md5));
            return container
                    .wire()
                    .send(
                            container.request("PUT", upload.path(), "", headers, file.body()),
                            lane,
                            reply -> reply.status() == 201
                                    ? new Result.Ok<>(new Receipt(file.sha256(), reply.etag()))
                                    : container.failed(reply));
        }
    }

    private Result<Deletion> changedOrAbsent(String path, Lane lane) throws InterruptedException {
        return container
                .wire()
                .send(
                        container.request("HEAD", path, ""),
                        lane,
                        reply -> reply.ok() || isAbsent(reply)
                                ? new Result.Ok<>(reply.ok() ? Deletion.CHANGED : Deletion.ABSENT)
                                : container.failed(reply));
    }

    /** Two files must never end up as one blob. A backslash is read as a slash, under any host name. */
    private void checkName(String path) throws FailureException {
        if (path.contains("\\")
                || (settings.endpoint().host().contains(".blob.")
                        && LAST_DOT.matcher(path).find())) {
            throw new FailureException(new Failure.Permanent(
                    "Azure cannot keep a name with a backslash, or a name or a folder that ends in a dot"));
        }
    }

    private static boolean isAbsent(Reply reply) {
        return reply.status() == 404 && !Container.code(reply).equals("ContainerNotFound");
    }

    private Request listOne() {
        return container.request("GET", "", "restype=container&comp=list&maxresults=1");
    }

    private Result<String> checked(Reply reply) {
        if (BlobPages.isPage(reply, Container.document(reply))) {
            return new Result.Ok<>("the container is there, and takes the credentials");
        }
        return Container.code(reply).equals("AuthorizationPermissionMismatch")
                ? new Result.Ok<>("the credentials are known, but may not list the container; uploads may still work")
                : container.failed(reply);
    }
}
