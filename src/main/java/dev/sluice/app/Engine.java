package dev.sluice.app;

import dev.sluice.remote.Remote;
import dev.sluice.remote.RemoteSettings;
import dev.sluice.store.SqlStore;
import dev.sluice.store.StoreException;
import dev.sluice.upload.Uploader;
import dev.sluice.upload.dispatch.Equipment;
import dev.sluice.upload.job.Rejection;
import dev.sluice.upload.queue.Store;
import dev.sluice.upload.scan.Finder;
import dev.sluice.upload.scan.FolderWalk;
import dev.sluice.upload.scan.Sources;
import dev.sluice.upload.spool.Spool;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import org.jboss.logging.Logger;

/** Everything that the settings describe, assembled: the data folder, the store, the remotes and the uploader. */
public final class Engine implements AutoCloseable {
    /** How long {@link #close} lets open requests go on. */
    public static final Duration GRACE = Duration.ofSeconds(10);

    private static final Logger LOG = Logger.getLogger(Engine.class);

    /** What to close, last opened first. */
    private final Deque<AutoCloseable> opened;

    private final Map<String, Remote> remotes;
    private final Uploader uploader;

    private Engine(Settings settings, Vertx vertx, Finder finder, Deque<AutoCloseable> opened) throws IOException {
        this.opened = opened;
        InstantSource clock = InstantSource.system();
        DataFolder folder = keep(DataFolder.lock(settings.dataDir()));
        Store store = keep(openStore(settings, folder, clock));
        var named = new LinkedHashMap<String, Remote>();
        for (RemoteSettings remote : settings.remotes()) {
            named.put(remote.name(), keep(Remotes.open(vertx, remote)));
        }
        remotes = Collections.unmodifiableMap(named);
        Settings.Limits limits = settings.limits();
        var spool = keep(new Spool(folder.spool(store.identity()), limits.maxBodySize(), limits.maxSpoolSize()));
        folder.otherSpools(store.identity()).forEach(Engine::warnOf);
        var sources = new Sources(settings.remotes(), settings.dataDir());
        uploader = new Uploader(
                new Equipment(store, remotes, spool, sources, finder, clock, settings.keepFinished()),
                limits.maxFilesPerRequest());
    }

    /**
     * Opens an engine whose jobs scan whole folders. It sends nothing until its uploader is started.
     *
     * @throws StartupException if the data folder or the database cannot be used
     */
    public static Engine open(Settings settings, Vertx vertx) {
        return open(settings, vertx, new FolderWalk());
    }

    /** Opens an engine whose jobs find their files in another way. */
    public static Engine open(Settings settings, Vertx vertx, Finder finder) {
        var opened = new ArrayDeque<AutoCloseable>();
        try {
            return new Engine(settings, vertx, finder, opened);
        } catch (IOException | RuntimeException e) {
            closeAll(opened);
            throw switch (e) {
                case StoreException _, Rejection _ -> new StartupException(String.valueOf(e.getMessage()));
                case RuntimeException other -> other;
                default ->
                    new StartupException("The data folder %s cannot be used: %s".formatted(settings.dataDir(), e));
            };
        }
    }

    /** The upload engine. */
    public Uploader uploader() {
        return uploader;
    }

    /** The remotes by name, in the order of the settings. */
    public Map<String, Remote> remotes() {
        return remotes;
    }

    /** Stops gracefully. It blocks, so never call it on an event loop. */
    @Override
    public void close() {
        close(GRACE);
    }

    /** Stops, letting open requests go on for as long as {@code grace}. Closing again does nothing. */
    public synchronized void close(Duration grace) {
        try {
            uploader.stop(grace);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            closeAll(opened);
        }
    }

    private static void warnOf(DataFolder.OtherSpool spool) {
        LOG.warn(
                ("%s holds %d bodies (%d bytes) that were accepted with another database, so they will not be delivered."
                                + " To deliver them, restore sluice.db or set sluice.database.url as it was, and start again."
                                + " To give them up, delete that folder; Sluice never does")
                        .formatted(spool.path(), spool.bodies(), spool.bytes()));
    }

    private static Store openStore(Settings settings, DataFolder folder, InstantSource clock) throws IOException {
        if (settings.database().isEmpty()) {
            return SqlStore.sqlite(folder.sqliteFile(), clock);
        }
        Settings.Database database = settings.database().get();
        var credentials = new Properties();
        database.username().ifPresent(name -> credentials.setProperty("user", name));
        database.password().ifPresent(password -> credentials.setProperty("password", password.reveal()));
        return SqlStore.postgresql(database.url().reveal(), credentials, folder.nodeName(), clock);
    }

    private <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    private static void closeAll(Deque<AutoCloseable> opened) {
        while (!opened.isEmpty()) {
            try {
                opened.pop().close();
            } catch (Exception e) {
                LOG.warn("Something did not close cleanly", e);
            }
        }
    }
}
