package dev.sluice.store.db;

import dev.sluice.engine.queue.Change;
import dev.sluice.engine.queue.model.Lease;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/** One write's view of its transaction, and the changes that it will announce if that commits. */
public record Transaction(Handle sql, Set<Change> changes) {

    public Query query(String statement, Object... values) {
        return sql.select(statement, values);
    }

    /** For a statement with {@code <ids>}. */
    public Query queryIn(String statement, Collection<Long> ids) {
        return query(statement).bind("ids", Columns.ids(ids));
    }

    /** The one column of a query, whose values are ids. */
    public List<Long> ids(String statement, Object... values) {
        return query(statement, values).mapTo(Long.class).list();
    }

    public List<Long> idsIn(String statement, Collection<Long> ids) {
        return queryIn(statement, ids).mapTo(Long.class).list();
    }

    public boolean exists(String statement, Object... values) {
        return Columns.hasRow(query(statement, values));
    }

    public Update updateIn(String statement, Collection<Long> ids) {
        return sql.createUpdate(statement).bind("ids", Columns.ids(ids));
    }

    public int executeIn(String statement, Collection<Long> ids) {
        return updateIn(statement, ids).execute();
    }

    public int execute(String statement, @Nullable Object... values) {
        return sql.execute(statement, values);
    }

    public void announce(Change change) {
        changes.add(change);
    }

    /** Whether a lease is live. If so, it cannot be reaped before this transaction ends. */
    public boolean holds(Lease lease) {
        return exists("SELECT id FROM leases WHERE id = ? AND expires_at > <now> <forKeyShare>", lease.id());
    }
}
