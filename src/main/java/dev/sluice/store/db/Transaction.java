package dev.sluice.store.db;

import dev.sluice.engine.queue.Change;
import dev.sluice.engine.queue.model.Lease;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** One write's view of its transaction, and the changes that it will announce if that commits. */
public record Transaction(Handle sql, Set<Change> changes) {

    public void announce(Change change) {
        changes.add(change);
    }

    /** Whether a lease is live. If so, it cannot be reaped before this transaction ends. */
    public boolean holds(Lease lease) {
        return sql.createQuery("SELECT id FROM leases WHERE id = :id AND expires_at > <now> <forKeyShare>")
                .bind("id", lease.id())
                .mapTo(Long.class)
                .findOne()
                .isPresent();
    }
}
