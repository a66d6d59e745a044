package dev.sluice.store.queue;

import dev.sluice.engine.queue.model.Delivery;
import dev.sluice.remote.settings.Place;
import dev.sluice.store.db.Transaction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The record of what was last delivered to each target, and for which tenants. V2 of the schema describes it. */
public final class DeliveryRows {
    private static final int CHECK_DIGITS = 8;

    /** A tenant whose token changes daily must not make a row grow for ever. The latest are kept. */
    private static final int MAX_TENANTS = 10;

    private static final String RECORD =
            """
            INSERT INTO delivered (target, size, modified, sha256, tenants)
            SELECT c.target, f.size, f.modified, f.sha256, substr(f.sha256, 1, %1$d) || ' ' || :tenant
            FROM claims c CROSS JOIN files f WHERE c.token IN <ids> AND f.id = c.file
            ON CONFLICT (target) DO UPDATE SET size = excluded.size, modified = excluded.modified, sha256 = excluded.sha256,
                tenants = CASE WHEN delivered.sha256 = excluded.sha256
                        AND substr(delivered.tenants, 1, %1$d) = substr(excluded.sha256, 1, %1$d)
                    THEN substr(excluded.tenants || replace(substr(delivered.tenants, %1$d + 1), ' ' || :tenant, ''), 1, %2$d)
                    ELSE excluded.tenants END""".formatted(CHECK_DIGITS, CHECK_DIGITS + MAX_TENANTS * (1 + Place.TENANT_LENGTH));

    private DeliveryRows() {}

    /** Records the files of these claims, whose rows already say what was sent. */
    static void record(Transaction transaction, String tenant, List<Long> tokens) {
        transaction.updateIn(RECORD, tokens).bind("tenant", tenant).execute();
    }

    /** Notes that nobody knows what is at the targets of the claims which have one of these values in this column. */
    public static void invalidate(Transaction transaction, String column, List<Long> ids) {
        if (!ids.isEmpty()) {
            transaction.executeIn("""
                    INSERT INTO delivered (target, size, modified, sha256)
                    SELECT target, -1, 0, '' FROM claims WHERE %s IN <ids>
                    ON CONFLICT (target) DO UPDATE SET size = -1, sha256 = '', tenants = NULL""".formatted(column), ids);
        }
    }

    /** What a row says of one place; null if it says nothing, or may be about another. */
    public static @Nullable Delivery read(
            Place place, long size, long modified, @Nullable String sha256, @Nullable String tenants) {
        if (sha256 == null || sha256.isEmpty()) {
            return null;
        }
        boolean attributed = tenants != null && sha256.startsWith(tenants.substring(0, tenants.indexOf(' ')));
        boolean here = (tenants != null && attributed) ? tenants.contains(" " + place.tenant()) : place.unambiguous();
        return here ? new Delivery(size, modified, sha256) : null;
    }
}
