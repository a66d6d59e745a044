package dev.sluice.store;

import dev.sluice.upload.queue.Change;
import dev.sluice.upload.queue.Lease;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** One write's view of its transaction, and the changes that it will announce if that commits. */
record Transaction(Handle sql, Set<Change> changes) {

    void announce(Change change) {
        changes.add(change);
    }

    /** Whether a lease is live. If so, it cannot be reaped before this transaction ends. */
    boolean holds(Lease lease) {
        return sql.createQuery("SELECT id FROM leases WHERE id = :id AND expires_at > <now> <forKeyShare>")
                .bind("id", lease.id())
                .mapTo(Long.class)
                .findOne()
                .isPresent();
    }
}
