package dev.sluice.store;

import dev.sluice.upload.queue.Change;
import dev.sluice.upload.queue.ChoreStore;
import dev.sluice.upload.queue.ClaimStore;
import dev.sluice.upload.queue.FileStore;
import dev.sluice.upload.queue.JobStore;
import dev.sluice.upload.queue.LeaseStore;
import dev.sluice.upload.queue.OutboxStore;
import dev.sluice.upload.queue.PartStore;
import dev.sluice.upload.queue.RemoteStore;
import dev.sluice.upload.queue.ScanStore;
import dev.sluice.upload.queue.Store;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Properties;
import java.util.function.Consumer;

/** The store, on either database. */
public final class SqlStore implements Store {
    private final Database database;
    private final String identity;
    private final JobStore jobs;
    private final FileStore files;
    private final ScanStore scans;
    private final ClaimStore claims;
    private final PartStore parts;
    private final OutboxStore outbox;
    private final ChoreStore chores;
    private final RemoteStore remotes;
    private final LeaseStore leases;

    private SqlStore(Database database, String node, InstantSource clock) {
        this.database = database;
        var jobRows = new JobRows(clock);
        var fileRows = new FileRows(node, clock);
        identity = database.read(sql -> sql.createQuery("SELECT identity FROM store")
                .mapTo(String.class)
                .one());
        jobs = new SqlJobs(database, jobRows, clock);
        files = new SqlFiles(database, jobRows, fileRows, node);
        scans = new SqlScans(database, jobRows, fileRows);
        claims = new SqlClaims(database, new Outcomes(jobRows, clock), node, clock);
        parts = new SqlParts(database);
        outbox = new SqlOutbox(database, clock);
        chores = new SqlChores(database, jobRows, node);
        remotes = new SqlRemotes(database);
        leases = new SqlLeases(database, node);
    }

    /**
     * Opens a SQLite file, making and migrating it as needed. The caller guarantees that no other process has it open.
     *
     * @throws StoreException if it cannot be used
     */
    public static Store sqlite(Path file, InstantSource clock) {
        SqliteLibrary.load();
        return new SqlStore(new Sqlite(file), "local", clock);
    }

    /**
     * Connects to a PostgreSQL database, and migrates it as needed. Any number of nodes may do so at once.
     *
     * @param credentials the driver's {@code user} and {@code password}, if the URL lacks them
     * @param node names this process's spool, and so must be the same after a restart
     * @throws StoreException if it cannot be used
     */
    public static Store postgresql(String url, Properties credentials, String node, InstantSource clock) {
        return new SqlStore(new Postgres(url, credentials), node, clock);
    }

    @Override
    public JobStore jobs() {
        return jobs;
    }

    @Override
    public FileStore files() {
        return files;
    }

    @Override
    public ScanStore scans() {
        return scans;
    }

    @Override
    public ClaimStore claims() {
        return claims;
    }

    @Override
    public PartStore parts() {
        return parts;
    }

    @Override
    public OutboxStore outbox() {
        return outbox;
    }

    @Override
    public ChoreStore chores() {
        return chores;
    }

    @Override
    public RemoteStore remotes() {
        return remotes;
    }

    @Override
    public LeaseStore leases() {
        return leases;
    }

    @Override
    public boolean shared() {
        return database.shared();
    }

    @Override
    public boolean writable() {
        return database.writable();
    }

    @Override
    public String identity() {
        return identity;
    }

    @Override
    public void listen(Consumer<Change> listener) {
        database.listeners().add(listener);
    }

    @Override
    public void close() {
        database.close();
    }
}
