package dev.sluice.store.db;

import dev.sluice.engine.queue.Change;
import dev.sluice.engine.queue.model.Lease;
import java.util.Collection;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.Update;

/** One write's view of its transaction, and the changes that it will announce if that commits. */
public record Transaction(Handle sql, Set<Change> changes) {

    public Query query(String statement, Object... values) {
        return sql.select(statement, values);
    }

    /** For a statement with {@code <ids>}. */
    public Query queryIn(String statement, Collection<Long> ids) {
        return query(statement).bind("ids", Columns.ids(ids));
    }

    public Update update(String statement) {
        return sql.createUpdate(statement);
    }

    public Update updateIn(String statement, Collection<Long> ids) {
        return update(statement).bind("ids", Columns.ids(ids));
    }

    public int execute(String statement, Object... values) {
        return sql.execute(statement, values);
    }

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
