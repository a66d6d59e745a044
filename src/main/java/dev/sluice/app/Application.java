package dev.sluice.app;

import dev.sluice.app.settings.Settings;
import dev.sluice.app.settings.SettingsException;
import dev.sluice.engine.Engine;
import dev.sluice.engine.background.EngineClock;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.queue.Store;
import dev.sluice.engine.source.Finder;
import dev.sluice.engine.source.Sources;
import dev.sluice.engine.spool.Spool;
import dev.sluice.remote.Remote;
import dev.sluice.remote.file.FileSettings;
import dev.sluice.store.SqlStore;
import dev.sluice.store.StoreException;
import dev.sluice.store.sqlite.MergingIndex;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jboss.logging.Logger;

/** Everything that the settings describe, assembled: the data folder, the store, the remotes and the engine. */
public final class Application implements AutoCloseable {
    /** How long {@link #close} lets open requests go on. */
    public static final Duration GRACE = Duration.ofSeconds(10);

    private static final Logger LOG = Logger.getLogger(Application.class);

    /** What to close, last opened first. */
    private final Deque<AutoCloseable> opened;

    private final RemoteOpener remotes;
    private final List<Runnable> reloadListeners = new CopyOnWriteArrayList<>();
    private final Engine engine;

    private Application(
            Settings settings, Vertx vertx, Finder finder, Set<String> ownFolders, Deque<AutoCloseable> opened)
            throws IOException {
        this.opened = opened;
        EngineClock clock = EngineClock.SYSTEM;
        DataFolder folder = keep(DataFolder.lock(settings.dataDir()));
        Store store = keep(openStore(settings, folder, clock));
        remotes = keep(new RemoteOpener(vertx, settings.pagesTimeout()));
        var first = new LinkedHashMap<String, Remote>();
        remotes.offer(settings, named -> {
            first.putAll(named);
            return CompletableFuture.allOf();
        });
        Settings.Limits limits = settings.limits();
        var spool = keep(new Spool(folder.spool(store.identity()), limits.maxBodySize(), limits.maxSpoolSize()));
        folder.otherSpools(store.identity()).forEach(Application::warnOf);
        var own = new HashSet<>(ownFolders);
        own.add(FileSettings.realAddressOf(settings.dataDir()));
        var sources = new Sources(Collections.unmodifiableMap(first), own);
        var options =
                new Engine.Options(finder, MergingIndex::new, settings.keepFinished(), limits.maxFilesPerRequest());
        engine = new Engine(store, spool, sources, options, clock);
        var _ = engine.reload(first, settings.schedules());
    }

    /**
     * Opens one whose jobs scan whole folders. It sends nothing until its engine is started.
     *
     * @throws StartupException if the data folder or the database cannot be used
     */
    public static Application open(Settings settings, Vertx vertx) {
        return open(settings, vertx, Finder.ALL, Set.of());
    }

    /** Opens one whose jobs find their files in another way, and keep out of the folders at these real addresses. */
    public static Application open(Settings settings, Vertx vertx, Finder finder, Set<String> ownFolders) {
        var opened = new ArrayDeque<AutoCloseable>();
        try {
            return new Application(settings, vertx, finder, ownFolders, opened);
        } catch (IOException | RuntimeException e) {
            closeAll(opened);
            throw switch (e) {
                case Rejection bad when bad.code() == Code.INVALID_SETTINGS -> new SettingsException(bad.detail());
                case StoreException _, Rejection _ -> new StartupException(String.valueOf(e.getMessage()));
                case RuntimeException other -> other;
                default ->
                    new StartupException("The data folder %s cannot be used: %s".formatted(settings.dataDir(), e));
            };
        }
    }

    public Engine engine() {
        return engine;
    }

    /** The remotes by name, in the order of the settings, as a view that follows each reload. */
    public Map<String, Remote> remotes() {
        return engine.remotesByName();
    }

    /**
     * Goes on with the remotes and schedules of other settings, or rejects them and changes nothing. It blocks.
     *
     * @return the names of the remotes that have come, gone or changed
     */
    public synchronized List<String> reload(Settings settings) {
        if (opened.isEmpty()) {
            throw new Rejection(Code.SERVER_BUSY, "The service is stopping");
        }
        List<String> changed = remotes.offer(settings, next -> engine.reload(next, settings.schedules()));
        reloadListeners.forEach(Runnable::run);
        return changed;
    }

    /** Has a listener run after each reload, on its thread. */
    public void onReload(Runnable listener) {
        reloadListeners.add(listener);
    }

    /** Stops gracefully. It blocks, so never call it on an event loop. */
    @Override
    public void close() {
        close(GRACE);
    }

    /** Stops, letting open requests go on for as long as {@code grace}. Closing again does nothing. */
    public synchronized void close(Duration grace) {
        try {
            engine.stop(grace);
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
