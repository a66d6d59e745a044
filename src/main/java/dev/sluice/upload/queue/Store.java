package dev.sluice.upload.queue;

import java.util.function.Consumer;

/** An open database. */
public interface Store extends AutoCloseable {
    /** Jobs. */
    JobStore jobs();

    /** The files of jobs. */
    FileStore files();

    /** Folder scans. */
    ScanStore scans();

    /** Files on their way. */
    ClaimStore claims();

    /** The progress of transfers in parts. */
    PartStore parts();

    /** Requests that must be made because something was committed. */
    OutboxStore outbox();

    /** Tidying up. */
    ChoreStore chores();

    /** What is known of remotes beyond their settings. */
    RemoteStore remotes();

    /** The nodes that work on the queue. */
    LeaseStore leases();

    /** Whether other processes may be using this database. */
    boolean shared();

    /** False while writes are known to fail or hang. Never blocks. */
    boolean writable();

    /** A random name that this database got when it was made. */
    String identity();

    /**
     * Tells the listener, which must not block, of each change by any node. A change by this node is told before the
     * write that made it returns.
     */
    void listen(Consumer<Change> listener);

    @Override
    void close();
}
