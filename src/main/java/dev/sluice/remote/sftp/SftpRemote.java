package dev.sluice.remote.sftp;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.remote.Failure;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Content;
import dev.sluice.remote.capability.Entry;
import dev.sluice.remote.capability.Receipt;
import dev.sluice.remote.capability.Requester;
import dev.sluice.remote.capability.Source;
import dev.sluice.remote.capability.Upload;
import dev.sluice.remote.settings.Permission;
import java.util.Optional;

/** A folder on an SFTP server. A slot is one connection, and all that is done on it for one file, range or folder. */
final class SftpRemote extends Remote
        implements Capability.Write,
                Capability.Stat,
                Capability.Read,
                Capability.Browse,
                Capability.Delete,
                Capability.Multipart {
    private final SftpSettings settings;
    private final Connections connections;

    SftpRemote(SftpSettings settings) {
        super(settings);
        this.settings = settings;
        connections = new Connections(settings, throttle);
    }

    @Override
    public Result<Receipt> put(Upload upload, Lane lane) throws InterruptedException {
        String name = upload.path().substring(upload.path().lastIndexOf('/') + 1);
        if (TemporaryFile.isTemporary(name)) {
            return new Result.Failed<>(
                    new Failure.Permanent("its name is one of those that Sluice gives to partial files"));
        }
        try (Content content = upload.stage()) {
            return new Result.Ok<>(new FileUpload(settings, connections, throttle, upload, content).run(lane));
        } catch (FailureException e) {
            return e.result();
        }
    }

    @Override
    public boolean writesInPlace() {
        return !settings.temporaryNames();
    }

    /** Removes a big file's temporary file. */
    @Override
    public Result<Boolean> abort(String path, String uploadId, Lane lane) throws InterruptedException {
        String partial = new TemporaryFile(settings.resolve(path), uploadId).path();
        return inSlot(lane, (connection, _) -> remove(connection, partial));
    }

    @Override
    public Result<Boolean> exists(String path, Lane lane) throws InterruptedException {
        return inSlot(
                lane,
                (connection, _) ->
                        look(connection, path).filter(SftpRemote::isFile).isPresent());
    }

    @Override
    public Optional<Source> open(String path, long expectedSize, Lane lane)
            throws FailureException, InterruptedException {
        // A listing skips links, so one that is opened has been named, as a partner's "latest.csv" is.
        Optional<Reply.Attributes> found = connections.inSlot(
                lane,
                (connection, _) ->
                        attributes(connection.stat(settings.resolve(path)).get()));
        if (found.isPresent() && !isFile(found.get())) {
            throw new FailureException(new Failure.Permanent("The source cannot be read: not a regular file"));
        }
        return found.map(file -> new RemoteFile(connections, throttle, lane, settings.resolve(path), file));
    }

    @Override
    public Optional<Entry> entry(String path, String key, Lane lane) throws FailureException, InterruptedException {
        return connections
                .inSlot(lane, (connection, _) -> look(connection, path))
                .map(found -> found.entry(key));
    }

    @Override
    public boolean list(String path, Entry.Selection selection, Entry.Sink found, Requester requester)
            throws FailureException, InterruptedException {
        return new FolderListing(connections, settings.resolve(path), selection, found, requester).run();
    }

    @Override
    public boolean keepsEmptyFolders() {
        return true;
    }

    @Override
    public boolean listsOwnTimes() {
        return settings.keepTimes();
    }

    @Override
    public Result<Deletion> delete(String path, String version, Lane lane) throws InterruptedException {
        return inSlot(lane, (connection, permit) -> {
            Optional<Reply.Attributes> found = look(connection, path);
            if (found.isEmpty()) {
                return Deletion.ABSENT;
            }
            if (!isFile(found.get()) || !found.get().version().equals(version)) {
                return Deletion.CHANGED;
            }
            permit.clear(0);
            return remove(connection, settings.resolve(path)) ? Deletion.DELETED : Deletion.ABSENT;
        });
    }

    @Override
    public Result<String> check(Lane lane) throws InterruptedException {
        return inSlot(
                lane, (connection, _) -> "logged in as " + settings.login().username() + "; " + checkRoot(connection));
    }

    @Override
    public void close() {
        connections.close();
    }

    /** Only storing a file would show whether that is allowed. */
    private String checkRoot(Connection connection) throws ServerException, InterruptedException {
        String root = settings.resolve("");
        Reply found = connection.stat(root).get();
        if (found instanceof Reply.Attributes there && isFile(there)) {
            throw new ServerException(new Failure.Refused("path: " + root + " is a file; set 'path' to a folder"));
        }
        if (found.isMissing()) {
            if (!settings.allowed().contains(Permission.WRITE)) {
                throw new ServerException(new Failure.Refused("path: there is no folder " + root + "; check 'path'"));
            }
            return "there is no folder " + root + " yet, and the first file will make it";
        }
        Reply opened = connection.openFolder(root).get();
        if (opened instanceof Reply.Handle folder) {
            var _ = connection.close(folder).get();
            return "a folder that can be listed";
        }
        if (settings.allowed().contains(Permission.READ)) {
            throw new ServerException(
                    new Failure.Refused("permission: %s; check 'path', or set 'allow: [write]' for a drop folder"
                            .formatted(opened.refusal("list " + root).getMessage())));
        }
        return "a folder that cannot be listed, as is usual for a drop folder";
    }

    private Optional<Reply.Attributes> look(Connection connection, String path)
            throws ServerException, InterruptedException {
        return attributes(connection.lstat(settings.resolve(path)).get());
    }

    private static Optional<Reply.Attributes> attributes(Reply reply) throws ServerException {
        return reply.isMissing() ? Optional.empty() : Optional.of(reply.as(Reply.Attributes.class, "look at the file"));
    }

    private static boolean remove(Connection connection, String path) throws ServerException, InterruptedException {
        Reply reply = connection.remove(path).get();
        if (!reply.isMissing()) {
            reply.require("delete");
        }
        return reply.isOk();
    }

    private static boolean isFile(Reply.Attributes found) {
        return found.kind() == Reply.Attributes.Kind.FILE;
    }

    private <T> Result<T> inSlot(Lane lane, Connections.Work<T> work) throws InterruptedException {
        try {
            return new Result.Ok<>(connections.inSlot(lane, work));
        } catch (FailureException e) {
            return e.result();
        }
    }
}
