package dev.sluice.store.cluster;

import dev.sluice.engine.queue.Change;
import dev.sluice.engine.queue.RemoteStore;
import dev.sluice.store.db.Columns;
import dev.sluice.store.db.Database;
import dev.sluice.store.db.Transaction;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known of remotes beyond their settings. */
public record SqlRemotes(Database database) implements RemoteStore {

    /** The id of a remote's row, which is made on first use. */
    public static long id(Transaction transaction, String name) {
        return transaction
                .query("SELECT id FROM remotes WHERE name = ?", name)
                .mapTo(Long.class)
                .findOne()
                .orElseGet(() -> {
                    transaction.execute("INSERT INTO remotes (name) VALUES (?) ON CONFLICT DO NOTHING", name);
                    return id(transaction, name);
                });
    }

    @Override
    public void override(String remote, @Nullable Integer maxParallel) {
        database.run(transaction -> {
            long id = id(transaction, remote);
            transaction
                    .update("UPDATE remotes SET max_parallel = :maxParallel WHERE id = :id")
                    .bind("maxParallel", maxParallel)
                    .bind("id", id)
                    .execute();
            transaction.announce(new Change.RemoteChanged());
        });
    }

    @Override
    public void hold(String remote, Duration duration, String reason) {
        database.run(transaction -> {
            long id = id(transaction, remote);
            transaction
                    .update("""
                            UPDATE remotes SET held_until = <now> + :millis, hold_reason = :reason
                            WHERE id = :id AND <now> + :millis > held_until""")
                    .bind("millis", duration.toMillis())
                    .bind("reason", Columns.reason(reason))
                    .bind("id", id)
                    .execute();
            transaction.announce(new Change.RemoteChanged());
        });
    }

    @Override
    public List<Known> all() {
        return database.read(sql -> sql.select(
                        "SELECT name, max_parallel, held_until - <now> AS held_for, hold_reason FROM remotes")
                .map((row, _) -> new Known(
                        row.getString("name"),
                        Columns.integer(row, "max_parallel"),
                        Duration.ofMillis(Math.max(0, row.getLong("held_for"))),
                        row.getString("hold_reason")))
                .list());
    }
}
