package dev.sluice.store.bodies;

import dev.sluice.engine.queue.model.LaneId;
import dev.sluice.store.db.Columns;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * Keeps the bodies that wait behind an earlier one for their path out of the way of claims, each of which would otherwise
 * pass over them all. The claim itself still keeps the order. This goes only by the rows as they are, so it does not
 * matter what ended the earlier body, or on which node.
 */
public record WaitingBodies(Handle sql, LaneId lane, String node) {
    private static final int AT_ONCE = 5000;

    // The values are written out, because a partial index is not used for a bound value.
    private static final String WAITING =
            "FROM files WHERE lane = :lane AND holder = :node AND state = 'queued' AND next_attempt_at = -2";

    private static final String HAS_EARLIER = """
            EXISTS (
                SELECT 1 FROM files earlier
                WHERE earlier.body_path = f.body_path AND earlier.state = 'queued' AND earlier.id < f.id)""";

    /** It steps through the index from one path to the next, so its cost is that of the paths and not of the bodies. */
    private static final String FIRST_OF_EACH_PATH = """
            WITH RECURSIVE firsts (id) AS (
                SELECT (SELECT id %1$s ORDER BY body_path, id LIMIT 1)
                UNION ALL
                SELECT (SELECT id %1$s AND body_path > last.body_path ORDER BY body_path, id LIMIT 1)
                FROM firsts CROSS JOIN files last WHERE last.id = firsts.id)
            SELECT f.id FROM firsts CROSS JOIN files f WHERE f.id = firsts.id AND NOT %2$s
            LIMIT %3$d""".formatted(WAITING, HAS_EARLIER, AT_ONCE);

    private static final String SET_ASIDE = """
            UPDATE files SET next_attempt_at = -2 WHERE id IN (
                SELECT id FROM files f
                WHERE lane = :lane AND state = 'queued' AND next_attempt_at = 0 AND holder = :node AND %s
                LIMIT %d <skipLocked>)""".formatted(HAS_EARLIER, AT_ONCE);

    /** Makes those due whose turn has come. */
    public void release() {
        List<Long> due = sql.createQuery(FIRST_OF_EACH_PATH)
                .bind("lane", lane.number())
                .bind("node", node)
                .mapTo(Long.class)
                .list();
        if (!due.isEmpty()) {
            sql.createUpdate("""
                    UPDATE files SET next_attempt_at = 0 WHERE id IN (
                        SELECT id FROM files WHERE id IN <ids> AND next_attempt_at = -2 <skipLocked>)""").bind("ids", Columns.ids(due)).execute();
        }
    }

    public void setAside() {
        sql.createUpdate(SET_ASIDE)
                .bind("lane", lane.number())
                .bind("node", node)
                .execute();
    }
}
