package dev.sluice.remote.webdav;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.wire.Body;
import dev.sluice.remote.wire.Reply;
import dev.sluice.remote.wire.Request;
import dev.sluice.remote.wire.Wire;
import io.vertx.core.Vertx;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes a file's folders and then PUTs it, so that no body is sent only to learn that its folder is missing. */
public final class WebDavRemote extends Remote implements Capability.Write, Capability.Stat, Capability.Multipart {
    private static final int MAX_REPAIRS = 2;

    private final WebDavSettings settings;
    private final Wire wire;
    private final Folders folders;
    private final Optional<NextcloudUploads> nextcloud;

    /** Connects only when it is first used. */
    public WebDavRemote(Vertx vertx, WebDavSettings settings) {
        super(settings);
        this.settings = settings;
        wire = new Wire(vertx, settings.endpoint(), throttle);
        folders = new Folders(wire, settings.endpoint().root());
        nextcloud = NextcloudUploads.at(settings.endpoint(), wire);
    }

    @Override
    public Result<String> put(Upload upload, Lane lane) throws InterruptedException {
        try {
            Optional<String> sent = putInChunks(upload, lane);
            return new Result.Ok<>(sent.isPresent() ? sent.get() : putWhole(upload, lane));
        } catch (FailureException e) {
            return e.result();
        }
    }

    @Override
    public Result<Boolean> exists(String path, Lane lane) throws InterruptedException {
        return wire.send(new Request("HEAD", wire.target(path)), lane, wire.failures()::expectPresence);
    }

    @Override
    public Result<String> check(Lane lane) throws InterruptedException {
        String root = wire.withQuery(settings.endpoint().root());
        var propfind = new Request("PROPFIND", root, Map.of("Depth", "0"), Body.none());
        return wire.send(propfind, lane, reply -> switch (reply.status()) {
            case 207 -> new Result.Ok<>("a WebDAV folder");
            case 404 -> new Result.Ok<>("no such folder yet; the first upload will try to make it");
            case 200, 204, 405, 501 -> withoutPropfind(reply);
            default -> new Result.Failed<>(wire.failures().of(reply));
        });
    }

    @Override
    public Result<Boolean> abort(String path, String uploadId, Lane lane) throws InterruptedException {
        return nextcloud.isPresent() ? nextcloud.get().abort(uploadId, lane) : new Result.Ok<>(false);
    }

    @Override
    public void close() {
        wire.close();
    }

    /** Empty if the file has to go whole. */
    private Optional<String> putInChunks(Upload upload, Lane lane) throws FailureException, InterruptedException {
        long chunkSize = settings.chunkSize();
        if (nextcloud.isEmpty() || chunkSize == 0 || upload.source().size() <= chunkSize) {
            return Optional.empty();
        }
        // Otherwise only the last request would show that the folder is missing.
        String folder = folders.of(upload.path());
        folders.invalidate(folder, folders.mark());
        folders.make(folder, lane);
        return new ChunkedUpload(wire, nextcloud.get(), upload, chunkSize, lane).send();
    }

    /**
     * For a folder that is missing the standard has 409, some servers 404, and nginx 500. A 500 has many other causes, so
     * the body goes again only if a folder turns out to have been missing.
     */
    private String putWhole(Upload upload, Lane lane) throws FailureException, InterruptedException {
        Body body = Body.of(upload, throttle);
        var put = new Request("PUT", wire.target(upload.path()), Map.of("Content-Type", upload.contentType()), body);
        String folder = folders.of(upload.path());
        folders.make(folder, lane);
        for (int repairs = 0; ; repairs++) {
            long mark = folders.mark();
            boolean mayRepair = repairs < MAX_REPAIRS;
            var status = new AtomicInteger();
            Result<Boolean> stored = wire.send(put, lane, reply -> {
                status.set(reply.status());
                return mayRepair && (reply.status() == 409 || reply.status() == 404)
                        ? new Result.Ok<>(false)
                        : wire.failures().expectSuccess(reply).map(_ -> true);
            });
            boolean serverError = mayRepair && status.get() == 500;
            if (!serverError && stored.orThrow()) {
                return body.sha256();
            }
            folders.invalidate(folder, mark);
            folders.make(folder, lane);
            if (stored instanceof Result.Failed<Boolean>(Failure failure) && !folders.createdSince(mark)) {
                throw new FailureException(failure);
            }
        }
    }

    /** nginx's own module takes PUT and MKCOL, and has no request by which to ask whether it does. */
    private static Result<String> withoutPropfind(Reply reply) {
        return reply.status() == 405 && reply.header("Server").startsWith("nginx")
                ? new Result.Ok<>("nginx without PROPFIND; only an upload shows whether it takes PUT and MKCOL")
                : new Result.Failed<>(
                        new Failure.Permanent("not a WebDAV folder: PROPFIND was answered with " + reply.status()));
    }
}
