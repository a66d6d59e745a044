package dev.sluice.remote.webdav;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.remote.auth.Logins;
import dev.sluice.remote.auth.Probe;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Content;
import dev.sluice.remote.capability.Entry;
import dev.sluice.remote.capability.Receipt;
import dev.sluice.remote.capability.Requester;
import dev.sluice.remote.capability.Source;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.check.Diagnosis;
import dev.sluice.remote.download.HttpFile;
import dev.sluice.remote.download.HttpVersion;
import dev.sluice.remote.wire.Body;
import dev.sluice.remote.wire.Reply;
import dev.sluice.remote.wire.Request;
import dev.sluice.remote.wire.Wire;
import io.vertx.core.Vertx;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** A folder on a WebDAV server. It makes a file's folders first, so that no body is sent only to learn that one is missing. */
public final class WebDavRemote extends Remote
        implements Capability.Write,
                Capability.Stat,
                Capability.Read,
                Capability.Browse,
                Capability.Delete,
                Capability.Multipart,
                Diagnosis.Source {
    private static final int MAX_REPAIRS = 2;

    /** What servers answer to a PUT onto a folder, as they do to much else. */
    private static final Set<Integer> AT_A_FOLDER = Set.of(404, 405, 409);

    private final WebDavSettings settings;
    private final Wire wire;
    private final Function<String, Map<String, String>> headersByName;
    private final Folders folders;
    private final Propfind propfind;
    private final Optional<NextcloudUploads> nextcloud;

    /** Connects only when it is first used. */
    public WebDavRemote(Vertx vertx, WebDavSettings settings) {
        super(settings);
        this.settings = settings;
        wire = Logins.wire(vertx, settings.endpoint(), throttle);
        headersByName = settings.endpoint().headerRules().compile();
        folders = new Folders(wire, settings.endpoint().root());
        propfind = new Propfind(wire);
        nextcloud = NextcloudUploads.at(settings.endpoint(), wire);
    }

    @Override
    public Result<Receipt> put(Upload upload, Lane lane) throws InterruptedException {
        try {
            Optional<Receipt> sent = putInChunks(upload, lane);
            if (sent.isPresent()) {
                return new Result.Ok<>(sent.get());
            }
            try (Content content = upload.stage()) {
                return new Result.Ok<>(putWhole(upload, content, lane));
            }
        } catch (FailureException e) {
            return e.result();
        }
    }

    /** Some servers do, and none says so. */
    @Override
    public boolean writesInPlace() {
        return true;
    }

    @Override
    public Result<Boolean> exists(String path, Lane lane) throws InterruptedException {
        return wire.send(new Request("HEAD", wire.target(path)), lane, wire.failures()::expectPresence);
    }

    @Override
    public Optional<Source> open(String path, long expectedSize, Lane lane)
            throws FailureException, InterruptedException {
        return HttpFile.open(new HttpFile.Address(wire, path, lane), expectedSize)
                .map(file -> file);
    }

    /** A GET would take a folder's index page for a file. */
    @Override
    public Optional<Entry> entry(String path, String key, Lane lane) throws FailureException, InterruptedException {
        return propfind.resource(targetOf(path), lane)
                .map(found -> found.folder() ? new Entry.Skipped(key, "Not a regular file") : found.file(key));
    }

    @Override
    public boolean isVersion(String earlier, Entry.File now) {
        return HttpVersion.agree(earlier, now.version())
                || HttpVersion.parse(now.version())
                        .filter(listed -> PutVersion.describes(earlier, listed))
                        .isPresent();
    }

    /** Servers answer in many ways for a file's name with a slash, so one that may be a file is looked at first. */
    @Override
    public boolean list(String path, Entry.Selection selection, Entry.Sink found, Requester requester)
            throws FailureException, InterruptedException {
        boolean isRoot =
                path.isEmpty() && settings.endpoint().url().getRawPath().matches("|.*/");
        if (!isRoot && selection.takes("")) {
            Optional<Entry> single = requester.call(lane -> entry(path, "", lane));
            if (single.isPresent() && single.get() instanceof Entry.File file) {
                found.accept(file);
                return true;
            }
        }
        String folder =
                settings.endpoint().root() + (path.isEmpty() ? "" : SdkHttpUtils.urlEncodeIgnoreSlashes(path) + "/");
        return new FolderListing(propfind, folder, selection, found, requester).run();
    }

    @Override
    public boolean keepsEmptyFolders() {
        return true;
    }

    /** It looks first: many servers ignore If-Match, and a DELETE takes a folder with all that is in it. */
    @Override
    public Result<Deletion> delete(String path, String version, Lane lane) throws InterruptedException {
        try {
            Optional<Entry> now = entry(path, "", lane);
            if (now.isEmpty()) {
                return new Result.Ok<>(Deletion.ABSENT);
            }
            if (!(now.get() instanceof Entry.File file
                    && (version.equals(file.version()) || HttpVersion.agree(version, file.version())))) {
                return new Result.Ok<>(Deletion.CHANGED);
            }
            return wire.send(new Request("DELETE", wire.target(path)), lane, this::deleted);
        } catch (FailureException e) {
            return e.result();
        }
    }

    @Override
    public Result<String> check(Lane lane) throws InterruptedException {
        return wire.send(describeRoot(), lane, this::checked);
    }

    @Override
    public Diagnosis diagnose(Lane lane) throws InterruptedException {
        return new Probe(wire, settings.endpoint()).withLogin(describeRoot(), lane, this::checked);
    }

    @Override
    public Result<Boolean> abort(String path, String uploadId, Lane lane) throws InterruptedException {
        return nextcloud.isPresent() ? nextcloud.get().abort(uploadId, lane) : new Result.Ok<>(false);
    }

    @Override
    public void close() {
        wire.close();
    }

    /** A 207 lists what could not be deleted. */
    private Result<Deletion> deleted(Reply reply) {
        return reply.status() == 207
                ? new Result.Failed<>(new Failure.Permanent("the server refused the DELETE in a 207 Multi-Status"))
                : wire.failures().expectPresence(reply).map(was -> was ? Deletion.DELETED : Deletion.ABSENT);
    }

    private String targetOf(String path) {
        return path.isEmpty()
                ? settings.endpoint().url().getRawPath()
                : settings.endpoint().root() + SdkHttpUtils.urlEncodeIgnoreSlashes(path);
    }

    /** Empty if the file has to go whole. */
    private Optional<Receipt> putInChunks(Upload upload, Lane lane) throws FailureException, InterruptedException {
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
    private Receipt putWhole(Upload upload, Content content, Lane lane) throws FailureException, InterruptedException {
        Body body = Body.ofFile(content, upload.progress(), throttle);
        var headers = new HashMap<>(PutVersion.timeHeader(upload.source()));
        headers.put("Content-Type", upload.contentType());
        var put = new Request("PUT", wire.target(upload.path()), headers, body);
        String folder = folders.of(upload.path());
        folders.make(folder, lane);
        for (int repairs = 0; ; repairs++) {
            long mark = folders.mark();
            boolean mayRepair = repairs < MAX_REPAIRS;
            var answer = new AtomicReference<Reply>();
            Result<Boolean> stored =
                    wire.send(put, lane, late -> late.putAll(headersByName.apply(upload.path())), reply -> {
                        answer.set(reply);
                        return mayRepair && (reply.status() == 409 || reply.status() == 404)
                                ? new Result.Ok<>(false)
                                : wire.failures().expectSuccess(reply).map(_ -> true);
                    });
            boolean serverError =
                    mayRepair && answer.get() != null && answer.get().status() == 500;
            if (stored instanceof Result.Failed<Boolean>
                    && answer.get() != null
                    && AT_A_FOLDER.contains(answer.get().status())
                    && isFolder(upload.path(), lane)) {
                throw new FailureException(new Failure.Permanent("a folder has its name"));
            }
            if (!serverError && stored.orThrow()) {
                return new Receipt(body.sha256(), PutVersion.of(Objects.requireNonNull(answer.get()), upload.source()));
            }
            folders.invalidate(folder, mark);
            folders.make(folder, lane);
            if (stored instanceof Result.Failed<Boolean>(Failure failure) && !folders.createdSince(mark)) {
                throw new FailureException(failure);
            }
        }
    }

    /** False also if the server does not say. */
    private boolean isFolder(String path, Lane lane) throws InterruptedException {
        try {
            return propfind.resource(targetOf(path), lane)
                    .filter(Multistatus.Resource::folder)
                    .isPresent();
        } catch (FailureException _) {
            return false;
        }
    }

    private Request describeRoot() {
        return new Request("PROPFIND", wire.withQuery(settings.endpoint().root()), Map.of("Depth", "0"), Body.none());
    }

    private Result<String> checked(Reply reply) {
        return switch (reply.status()) {
            case 207 -> new Result.Ok<>("a WebDAV folder");
            case 404 -> new Result.Ok<>("no such folder yet; the first upload will try to make it");
            case 200, 204, 405, 501 -> withoutPropfind(reply);
            default -> new Result.Failed<>(wire.failures().of(reply));
        };
    }

    /** nginx's own module takes PUT and MKCOL, and has no request by which to ask whether it does. */
    private static Result<String> withoutPropfind(Reply reply) {
        return reply.status() == 405 && reply.header("Server").startsWith("nginx")
                ? new Result.Ok<>("nginx without PROPFIND; only an upload shows whether it takes PUT and MKCOL")
                : new Result.Failed<>(
                        new Failure.Permanent("not a WebDAV folder: PROPFIND was answered with " + reply.status()));
    }
}
