package dev.sluice.remote.webdav;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.remote.Throttle;
import dev.sluice.remote.Upload;
import dev.sluice.remote.WebDavSettings;
import dev.sluice.remote.wire.Body;
import dev.sluice.remote.wire.Reply;
import dev.sluice.remote.wire.Request;
import dev.sluice.remote.wire.Wire;
import io.vertx.core.Vertx;
import java.util.Map;

/** Makes a file's folders and then PUTs it, so that no body is sent only to learn that its folder is missing. */
public final class WebDavRemote implements Remote {
    private static final int MOST_REPAIRS = 2;

    private final WebDavSettings settings;
    private final Throttle throttle;
    private final Wire wire;
    private final Folders folders;

    /** Connects only when it is first used. */
    public WebDavRemote(Vertx vertx, WebDavSettings settings) {
        this.settings = settings;
        throttle =
                new Throttle(settings.limits(), settings.endpoint().username().isPresent());
        wire = new Wire(vertx, settings.endpoint(), throttle);
        folders = new Folders(wire, settings.endpoint().root());
    }

    @Override
    public WebDavSettings settings() {
        return settings;
    }

    @Override
    public Throttle throttle() {
        return throttle;
    }

    @Override
    public Result<String> put(Upload upload, Lane lane) throws InterruptedException {
        try {
            Body body = Body.of(upload, throttle);
            var put =
                    new Request("PUT", wire.target(upload.path()), Map.of("Content-Type", upload.contentType()), body);
            String folder = folders.of(upload.path());
            for (int repairs = 0; ; repairs++) {
                folders.make(folder, lane);
                long knowledge = folders.knowledge();
                boolean mayRepair = repairs < MOST_REPAIRS;
                if (wire.send(put, lane, reply -> stored(reply, mayRepair)).orThrow()) {
                    return new Result.Ok<>(body.sha256());
                }
                folders.doubt(folder, knowledge);
            }
        } catch (FailureException e) {
            return e.result();
        }
    }

    @Override
    public Result<Boolean> exists(String path, Lane lane) throws InterruptedException {
        var head = new Request("HEAD", wire.target(path), Map.of(), Body.none());
        return wire.send(head, lane, wire.failures()::expectPresence);
    }

    @Override
    public Result<String> check(Lane lane) throws InterruptedException {
        String root = wire.withQuery(settings.endpoint().root());
        return wire.send(
                new Request("PROPFIND", root, Map.of("Depth", "0"), Body.none()),
                lane,
                reply -> switch (reply.status()) {
                    case 207 -> new Result.Ok<>("a WebDAV folder");
                    case 404 -> new Result.Ok<>("no such folder yet; the first upload will try to make it");
                    case 200, 204, 405, 501 ->
                        new Result.Failed<>(new Failure.Hopeless(
                                "not a WebDAV folder: PROPFIND was answered with " + reply.status()));
                    default -> new Result.Failed<>(wire.failures().of(reply));
                });
    }

    @Override
    public void close() {
        wire.close();
    }

    /** False if the folder seems to be missing, for which the standard has 409 and some servers 404. */
    private Result<Boolean> stored(Reply reply, boolean mayRepair) {
        return mayRepair && (reply.status() == 409 || reply.status() == 404)
                ? new Result.Ok<>(false)
                : wire.failures().expectSuccess(reply).map(_ -> true);
    }
}
