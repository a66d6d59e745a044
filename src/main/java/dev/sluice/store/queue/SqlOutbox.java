package dev.sluice.store.queue;

import dev.sluice.engine.job.Job;
import dev.sluice.engine.job.JobJson;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.queue.Change;
import dev.sluice.engine.queue.OutboxStore;
import dev.sluice.engine.queue.model.Ids;
import dev.sluice.engine.queue.model.Lease;
import dev.sluice.store.db.Columns;
import dev.sluice.store.db.Database;
import dev.sluice.store.db.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;

public record SqlOutbox(Database database, InstantSource clock) implements OutboxStore {

    /** Posts a job that has just finished, if it asked for that. */
    static void postWebhook(Transaction transaction, Job job) {
        if (job.webhook() != null) {
            Location to = job.webhook().to();
            String insert =
                    "INSERT INTO outbox (remote, path, kind, reference, payload) VALUES (?, ?, 'webhook', ?, ?)";
            transaction.execute(insert, to.remote(), to.path(), Ids.next(), JobJson.write(job));
            transaction.announce(new Change.Posted(to.remote()));
        }
    }

    static void postAbort(Transaction transaction, String remote, String path, String uploadId) {
        transaction.execute(
                "INSERT INTO outbox (remote, path, kind, reference) VALUES (?, ?, 'abort', ?)", remote, path, uploadId);
        transaction.announce(new Change.Posted(remote));
    }

    @Override
    public Due claim(Lease lease, String remote, int max) {
        return database.writeUnder(lease, new Due(List.of(), null), transaction -> {
            Handle sql = transaction.sql();
            long now = clock.millis();
            // A message that the lease already holds is due, so it is found again.
            List<Message> messages = sql.createQuery("""
                            UPDATE outbox SET lease = :lease WHERE id IN (
                                SELECT id FROM outbox
                                WHERE remote = :remote AND next_attempt_at <= :now AND (lease IS NULL OR lease = :lease)
                                ORDER BY next_attempt_at, id LIMIT :max <skipLocked>)
                            RETURNING *""")
                    .bind("lease", lease.id())
                    .bind("remote", remote)
                    .bind("now", now)
                    .bind("max", max)
                    .map(SqlOutbox::message)
                    .list();
            String next = "SELECT min(next_attempt_at) FROM outbox WHERE remote = ? AND next_attempt_at > ?";
            return new Due(messages, Columns.earliest(sql.select(next, remote, now)));
        });
    }

    @Override
    public void remove(Lease lease, Message message) {
        database.runUnder(
                lease,
                transaction ->
                        transaction.execute("DELETE FROM outbox WHERE id = ? AND lease = ?", message.id(), lease.id()));
    }

    @Override
    public void postpone(Lease lease, Message message, Instant until) {
        String update =
                "UPDATE outbox SET attempts = attempts + 1, next_attempt_at = ?, lease = NULL WHERE id = ? AND lease = ?";
        database.runUnder(
                lease, transaction -> transaction.execute(update, until.toEpochMilli(), message.id(), lease.id()));
    }

    private static Message message(ResultSet row, StatementContext unused) throws SQLException {
        String reference = row.getString("reference");
        Content content = row.getString("kind").equals("webhook")
                ? new Webhook(reference, row.getString("payload"))
                : new Abort(reference);
        return new Message(row.getLong("id"), row.getString("path"), row.getInt("attempts"), content);
    }
}
