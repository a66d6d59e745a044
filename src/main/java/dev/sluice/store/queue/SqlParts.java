package dev.sluice.store.queue;

import dev.sluice.engine.plan.Plan;
import dev.sluice.engine.queue.PartStore;
import dev.sluice.engine.queue.model.Claim;
import dev.sluice.engine.queue.model.Lease;
import dev.sluice.remote.capability.Checkpoint;
import dev.sluice.store.db.Database;
import dev.sluice.store.db.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jdbi.v3.core.Handle;

public record SqlParts(Database database) implements PartStore {
    /** Stored behind the version, so that a release which cannot go on with such an upload starts it again. */
    private static final String WITH_CRC32C = "\ncrc32c";

    /**
     * Forgets these files' uploads, and has each aborted unless it was completed.
     *
     * @param completed the version in which a file was delivered, by its id
     */
    static void endUploads(Transaction transaction, List<Long> files, Map<Long, String> completed) {
        record Begun(long file, String version, String uploadId, String remote, String path) {}
        if (files.isEmpty()) {
            return;
        }
        List<Begun> uploads = transaction
                .queryIn("""
                        SELECT u.file, u.version, u.upload_id, j.remote, j.prefix || f.key
                        FROM uploads u CROSS JOIN files f CROSS JOIN jobs j
                        WHERE u.file IN <ids> AND f.id = u.file AND j.number = f.job""", files)
                .map((row, _) -> new Begun(
                        row.getLong(1),
                        versionOf(row.getString(2)),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5)))
                .list();
        for (Begun upload : uploads) {
            if (!upload.version.equals(completed.get(upload.file))) {
                SqlOutbox.postAbort(transaction, upload.remote, upload.path, upload.uploadId);
            }
            transaction.execute("DELETE FROM parts WHERE file = ?", upload.file);
            transaction.execute("DELETE FROM uploads WHERE file = ?", upload.file);
        }
    }

    @Override
    public Checkpoint checkpoint(Lease lease, Claim claim) {
        return new Checkpoint() {
            @Override
            public Optional<Saved> load() {
                return whileClaimed(lease, claim, (transaction, file) -> saved(transaction.sql(), file));
            }

            @Override
            public void begin(Plan plan) {
                whileClaimed(lease, claim, (transaction, file) -> {
                    endUploads(transaction, List.of(file), Map.of());
                    String insert = "INSERT INTO uploads (file, upload_id, part_size, version) VALUES (?, ?, ?, ?)";
                    String version = plan.version() + (plan.crc32c() ? WITH_CRC32C : "");
                    return transaction.execute(insert, file, plan.uploadId(), plan.partSize(), version);
                });
            }

            @Override
            public void add(Part part) {
                whileClaimed(
                        lease,
                        claim,
                        (transaction, file) -> transaction.execute("""
                        INSERT INTO parts (file, number, etag) VALUES (?, ?, ?)
                        ON CONFLICT (file, number) DO UPDATE SET etag = excluded.etag""", file, part.number(), part.etag()));
            }
        };
    }

    private <T> T whileClaimed(Lease lease, Claim claim, BiFunction<Transaction, Long, T> work) {
        Optional<T> result = database.writeUnder(lease, Optional.empty(), transaction -> {
            List<Long> files =
                    transaction.ids("SELECT file FROM claims WHERE token = ? AND lease = ?", claim.token(), lease.id());
            return files.stream().findFirst().map(file -> work.apply(transaction, file));
        });
        return result.orElseThrow(ClaimLost::new);
    }

    private static Optional<Checkpoint.Saved> saved(Handle sql, long file) {
        return sql.select("SELECT upload_id, part_size, version FROM uploads WHERE file = ?", file)
                .map((row, _) -> new Checkpoint.Plan(
                        row.getString(1),
                        row.getLong(2),
                        versionOf(row.getString(3)),
                        row.getString(3).endsWith(WITH_CRC32C)))
                .findOne()
                .map(plan -> new Checkpoint.Saved(
                        plan,
                        sql.select("SELECT number, etag FROM parts WHERE file = ? ORDER BY number", file)
                                .map((row, _) -> new Checkpoint.Part(row.getInt(1), row.getString(2)))
                                .list()));
    }

    private static String versionOf(String stored) {
        return stored.endsWith(WITH_CRC32C) ? stored.substring(0, stored.length() - WITH_CRC32C.length()) : stored;
    }
}
