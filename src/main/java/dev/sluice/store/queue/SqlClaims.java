package dev.sluice.store.queue;

import dev.sluice.engine.job.Location;
import dev.sluice.engine.job.Skip;
import dev.sluice.engine.queue.ClaimStore;
import dev.sluice.engine.queue.model.Backlog;
import dev.sluice.engine.queue.model.Claim;
import dev.sluice.engine.queue.model.LaneId;
import dev.sluice.engine.queue.model.Lease;
import dev.sluice.engine.queue.model.Outcome;
import dev.sluice.engine.queue.model.Steering;
import dev.sluice.remote.settings.Place;
import dev.sluice.store.bodies.WaitingBodies;
import dev.sluice.store.db.Columns;
import dev.sluice.store.db.Database;
import dev.sluice.store.pin.Pins;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

public record SqlClaims(Database database, OutcomeWriter outcomes, Pins pins, String node, InstantSource clock)
        implements ClaimStore {
    /** The files that this node could send. In SQLite a cross join fixes the order in which the tables are read. */
    private static final String SENDABLE = """
            FROM files f CROSS JOIN jobs j
            WHERE f.lane = :lane AND f.state = 'queued' AND (f.holder IS NULL OR f.holder = :node)
                AND j.number = f.job AND j.state = 'running' AND NOT j.cancelling AND (j.pin IS NULL OR j.pin = :pin)
            """;

    /** SQLite compiles a statement anew each time that a bare limit is bound, hence the cast. */
    private static final String CLAIM_IF_PATH_IS_FREE = """
            INSERT INTO claims (target, file, lease, ticket)
            SELECT :address || j.prefix || f.key, f.id, :lease, :ticket
            """ + SENDABLE + """
                AND NOT EXISTS (SELECT 1 FROM claims c WHERE c.target = :address || j.prefix || f.key)
                AND (f.body_path IS NULL OR NOT EXISTS (
                    SELECT 1 FROM files earlier
                    WHERE earlier.body_path = f.body_path AND earlier.state = 'queued' AND earlier.id < f.id))
                AND (f.step IS NULL OR f.folded_key IS NULL OR NOT EXISTS (
                SELECT 1 FROM files twin
                WHERE twin.job = f.job AND twin.folded_key = f.folded_key AND twin.state = 'queued' AND twin.step IS NULL))
            AND f.next_attempt_at BETWEEN :dueFrom AND :dueTo <condition>
            ORDER BY f.next_attempt_at, f.queued_at, f.id LIMIT CAST(:max AS INTEGER) <skipLockedFiles>
            ON CONFLICT DO NOTHING""";

    private static final int SEARCHED_FOR_A_PROBE = 5000;
    private static final long ANY_FILE = -1;

    /** The row of the table of remotes after which a caller's shared lane is numbered. No remote's name has a colon. */
    static String sharedLaneName(String remote, @Nullable String caller) {
        return caller == null ? remote : remote + ":" + caller;
    }

    @Override
    public List<LaneId> lanes(String remote, String group, long from, int max) {
        String caller = group.isEmpty() ? null : group;
        return database.read(sql -> sql.createQuery("""
                SELECT -id FROM remotes WHERE name = :sharedLane AND -id >= :from
                    AND EXISTS (SELECT 1 FROM files WHERE lane = -remotes.id AND state = 'queued')
                UNION ALL
                SELECT number FROM (
                    SELECT number FROM jobs
                    WHERE remote = :remote AND coalesce(caller, '') = :group AND state = 'running' AND shared_lane IS NULL
                        AND number >= :from AND queued > 0
                    ORDER BY number LIMIT :max) AS own
                ORDER BY 1 LIMIT :max""")
                .bind("sharedLane", sharedLaneName(remote, caller))
                .bind("remote", remote)
                .bind("group", group)
                .bind("from", from)
                .bind("max", max)
                .map((row, _) -> new LaneId(row.getLong(1), remote, caller))
                .list());
    }

    @Override
    public List<String> groups(String remote) {
        return database.read(sql ->
                sql.createQuery("""
                SELECT coalesce(caller, '') FROM jobs WHERE remote = :remote AND state = 'running' AND shared_lane IS NULL
                UNION
                SELECT substr(name, length(:remote) + 2) FROM remotes
                WHERE substr(name || ':', 1, length(:remote) + 1) = :remote || ':'""").bind("remote", remote).mapTo(String.class).list());
    }

    @Override
    public long lastLane() {
        return database.read(sql -> sql.select("SELECT coalesce(max(number), 0) FROM jobs")
                .mapTo(Long.class)
                .one());
    }

    @Override
    public List<Backlog> backlogs() {
        return database.read(sql -> sql.createQuery("""
                        SELECT remote, sum(queued) AS files, sum(bytes) AS bytes, min(CASE WHEN running THEN (
                            SELECT added_at FROM files f WHERE f.lane = lanes.lane AND f.state = 'queued'
                            ORDER BY next_attempt_at, queued_at, id LIMIT 1) END) AS since
                        FROM (
                            SELECT remote, coalesce(shared_lane, number) AS lane, state = 'running' AS running,
                                sum(queued) AS queued, sum(bytes_total - bytes_done - bytes_skipped) AS bytes
                            FROM jobs WHERE state IN ('running', 'paused') AND queued > 0 GROUP BY 1, 2, 3) AS lanes
                        GROUP BY remote""")
                .map((row, _) -> new Backlog(
                        row.getString("remote"),
                        row.getLong("files"),
                        row.getLong("bytes"),
                        Columns.time(row, "since")))
                .list());
    }

    @Override
    public Claimed claim(Lease lease, LaneId lane, Place place, int max, long ticket) {
        return claim(lease, lane, place, max, ticket, claim -> {
            int retries = insert(claim, ANY_FILE, 1, claim.now, max);
            return retries + insert(claim, ANY_FILE, 0, 0, max - retries);
        });
    }

    @Override
    public Claimed claimProbe(Lease lease, LaneId lane, Place place, @Nullable String avoid, long ticket) {
        return claim(lease, lane, place, 1, ticket, claim -> {
            // A call that is repeated has its probe already.
            boolean claimed = !claimsOf(claim).isEmpty()
                    || (avoid != null && insertOutside(claim, avoid) > 0)
                    || insert(claim, ANY_FILE, 0, 0, 1) > 0
                    || insert(claim, ANY_FILE, 1, claim.now, 1) > 0;
            return claimed ? 1 : 0;
        });
    }

    private Claimed claim(Lease lease, LaneId lane, Place place, int max, long ticket, ToIntFunction<Attempt> insert) {
        return database.writeUnder(lease, new Claimed(List.of(), null, null, false), transaction -> {
            Handle sql = transaction.sql();
            Steering steering = lane.shared() ? null : steering(sql, lane);
            boolean runs = lane.shared()
                    || (steering != null && steering.mode() == Steering.Mode.RUN && pins.hold(sql, lane.number()));
            var claim = new Attempt(sql, lease, lane, place, ticket, clock.millis());
            var waiting = new WaitingBodies(sql, lane, node);
            waiting.release();
            boolean mayHaveMore = !runs || insert.applyAsInt(claim) == max;
            List<Claim> claims = claimsOf(claim);
            if (mayHaveMore) {
                return new Claimed(claims, steering, null, false);
            }
            boolean blocked = blocked(claim);
            if (blocked) {
                waiting.setAside();
            }
            return new Claimed(claims, steering, nextRetry(claim), blocked);
        });
    }

    @Override
    public void record(Lease lease, List<Outcome> ended) {
        database.runUnder(lease, transaction -> outcomes.record(transaction, lease, ended));
    }

    private record Attempt(Handle sql, Lease lease, LaneId lane, Place place, long ticket, long now) {}

    private int insertOutside(Attempt claim, String prefix) {
        return claim.sql
                .createQuery("""
                        SELECT late.id FROM (
                            SELECT id, job, key, holder FROM files WHERE lane = :lane AND state = 'queued' AND next_attempt_at = 0
                            ORDER BY next_attempt_at DESC, queued_at DESC, id DESC LIMIT :searched) AS late CROSS JOIN jobs j
                        WHERE j.number = late.job AND j.state = 'running' AND (late.holder IS NULL OR late.holder = :node)
                          AND substr(j.prefix || late.key, 1, length(:prefix)) != :prefix LIMIT 1""")
                .bind("lane", claim.lane.number())
                .bind("searched", SEARCHED_FOR_A_PROBE)
                .bind("node", node)
                .bind("prefix", prefix)
                .mapTo(Long.class)
                .findOne()
                .map(file -> insert(claim, file, 0, 0, 1))
                .orElse(0);
    }

    private int insert(Attempt claim, long file, long dueFrom, long dueTo, int max) {
        return claim.sql
                .createUpdate(CLAIM_IF_PATH_IS_FREE)
                .define("condition", file == ANY_FILE ? "" : "AND f.id = :file")
                .bind("file", file)
                .bind("pin", pins.of(claim.lane.remote()))
                .bind("address", claim.place.address())
                .bind("lease", claim.lease.id())
                .bind("ticket", claim.ticket)
                .bind("lane", claim.lane.number())
                .bind("node", node)
                .bind("dueFrom", dueFrom)
                .bind("dueTo", dueTo)
                .bind("max", max)
                .execute();
    }

    private static @Nullable Steering steering(Handle sql, LaneId lane) {
        Query job = sql.select("SELECT * FROM jobs WHERE number = ?", lane.number());
        return job.map(JobRow::of).findOne().map(JobRow::steering).orElse(null);
    }

    private static List<Claim> claimsOf(Attempt claim) {
        return claim.sql
                .createQuery("""
                        SELECT c.token, j.id, f.key, j.prefix, f.size, f.attempts, j.skip,
                            f.body, f.sha256, f.content_type, f.source, j.source, d.size, d.modified, d.sha256, d.tenants, j.mode, j.size_only, f.step, f.version,
                            CASE WHEN f.step = 'delete-source' THEN EXISTS (
                                SELECT 1 FROM files twin
                                WHERE twin.job = f.job AND twin.folded_key = f.folded_key AND twin.id <> f.id) END,
                            j.fields, CASE WHEN j.source IS NULL THEN f.trace ELSE j.trace END
                        FROM claims c CROSS JOIN files f CROSS JOIN jobs j
                            LEFT JOIN delivered d ON d.target = CASE WHEN j.skip <> 'none' THEN c.target END
                        WHERE c.lease = :lease AND c.ticket = :ticket AND f.id = c.file AND j.number = f.job
                        ORDER BY c.token""")
                .bind("lease", claim.lease.id())
                .bind("ticket", claim.ticket)
                .map((row, _) -> claim(row, claim.place))
                .list();
    }

    /** Reads by position, because this runs for each file and a name costs a search. */
    private static Claim claim(ResultSet row, Place place) throws SQLException {
        String key = row.getString(3);
        Skip skip = Skip.parse(row.getString(7));
        // The scan has judged the files of a job that has one.
        boolean judged = skip == Skip.UNCHANGED && row.getString(12) != null;
        return new Claim(
                row.getLong(1),
                row.getString(2),
                key,
                row.getString(4) + key,
                place.tenant(),
                origin(row, key),
                row.getLong(5),
                row.getInt(6),
                judged ? Skip.NONE : skip,
                skip == Skip.NONE || judged
                        ? null
                        : DeliveryRows.read(
                                place, row.getLong(13), row.getLong(14), row.getString(15), row.getString(16)),
                step(row),
                row.getString(23));
    }

    private static Claim.Step copy(ResultSet row, boolean moves) throws SQLException {
        return new Claim.Copy(moves, Columns.fields(row.getString(22)));
    }

    private static Claim.Step step(ResultSet row) throws SQLException {
        String mode = row.getString(17);
        if (mode.equals("copy") || mode.equals("verify")) {
            return mode.equals("copy") ? copy(row, false) : new Claim.Verify(row.getBoolean(18));
        }
        return switch (row.getString(19)) {
            case null -> copy(row, mode.equals("move"));
            case "delete" -> new Claim.DeleteExtra(row.getString(20));
            default -> new Claim.DeleteSource(row.getString(20), row.getBoolean(21));
        };
    }

    private static Claim.Origin origin(ResultSet row, String key) throws SQLException {
        String body = row.getString(8);
        if (body != null) {
            return new Claim.InSpool(body, row.getString(9), row.getString(10));
        }
        String own = row.getString(11);
        Location source = Location.parse(own != null ? own : row.getString(12));
        return new Claim.OnRemote(source.remote(), own != null ? source.path() : source.prefix() + key);
    }

    private @Nullable Instant nextRetry(Attempt claim) {
        return Columns.earliest(firstSendable(claim, "f.next_attempt_at > :now ORDER BY f.next_attempt_at"));
    }

    private boolean blocked(Attempt claim) {
        return Columns.hasRow(
                firstSendable(claim, "f.next_attempt_at <= :now AND f.id NOT IN (SELECT file FROM claims)"));
    }

    private Query firstSendable(Attempt claim, String condition) {
        return claim.sql
                .createQuery("SELECT f.next_attempt_at " + SENDABLE + "AND " + condition + " LIMIT 1")
                .bind("lane", claim.lane.number())
                .bind("node", node)
                .bind("pin", pins.of(claim.lane.remote()))
                .bind("now", claim.now);
    }
}
