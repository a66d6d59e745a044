package dev.sluice.store;

import dev.sluice.engine.queue.LeaseStore;
import dev.sluice.engine.queue.model.Lease;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/**
 * Settles one node's shares. A node writes only its own rows, and never lowers one below what it may still be using.
 * So a slot moves in two steps: its holder is told to give it up and later reports that it has, and then another node
 * finds it free.
 */
final class ShareRows {
    /** How long the same nodes keep the slots that do not divide evenly. */
    private static final long TURN_MILLIS = 5000;

    private record Share(long lease, String scope, int wanted, int slots, long now) {}

    private ShareRows() {}

    /** The caller holds the lock on shares. */
    static Map<LeaseStore.Scope, LeaseStore.Grant> settle(Handle sql, Lease lease, List<LeaseStore.Demand> demands) {
        sql.execute("DELETE FROM shares WHERE lease = ?", lease.id());
        if (demands.isEmpty()) {
            return Map.of();
        }
        Map<String, List<Share>> others = sql.select("""
                        SELECT s.lease, s.scope, s.wanted, s.slots, <now> FROM shares s JOIN leases l ON l.id = s.lease
                        WHERE l.expires_at > <now> ORDER BY s.lease""")
                .map((row, _) ->
                        new Share(row.getLong(1), row.getString(2), row.getInt(3), row.getInt(4), row.getLong(5)))
                .collect(Collectors.groupingBy(Share::scope));
        var granted = new HashMap<LeaseStore.Scope, LeaseStore.Grant>();
        try (PreparedBatch rows =
                sql.prepareBatch("INSERT INTO shares (lease, scope, wanted, slots) VALUES (?, ?, ?, ?)")) {
            for (LeaseStore.Demand demand : demands) {
                String scope = name(demand.scope());
                List<Share> rivals = others.getOrDefault(scope, List.of());
                int due = fairShare(lease, demand, rivals);
                int grant = Math.clamp(demand.limit() - slotsOf(rivals), 0, due);
                granted.put(demand.scope(), new LeaseStore.Grant(grant, slotsOf(rivals), grant < due));
                rows.add(lease.id(), scope, demand.wanted(), Math.max(grant, demand.held()));
            }
            rows.execute();
        }
        return granted;
    }

    private static int fairShare(Lease lease, LeaseStore.Demand demand, List<Share> others) {
        var wanted = new ArrayList<>(others.stream().map(Share::wanted).toList());
        int place =
                (int) others.stream().filter(other -> other.lease < lease.id()).count();
        wanted.add(place, demand.wanted());
        long turn = others.isEmpty() ? 0 : others.getFirst().now / TURN_MILLIS;
        int[] wants = wanted.stream().mapToInt(Integer::intValue).toArray();
        return divide(demand.limit(), wants, turn)[place];
    }

    /**
     * Deals out slots like cards, one to each node that wants more, so nobody gets more than it wants and the others
     * share the rest evenly.
     *
     * @param first who is dealt to first, modulo their number; moving it on over time lets more nodes than slots take
     *     turns
     */
    private static int[] divide(int limit, int[] wanted, long first) {
        var shares = new int[wanted.length];
        int left = (int) Math.min(limit, Arrays.stream(wanted).asLongStream().sum());
        for (long turn = first; left > 0; turn++) {
            int node = Math.floorMod(turn, wanted.length);
            if (shares[node] < wanted[node]) {
                shares[node]++;
                left--;
            }
        }
        return shares;
    }

    private static int slotsOf(List<Share> shares) {
        return shares.stream().mapToInt(Share::slots).sum();
    }

    private static String name(LeaseStore.Scope scope) {
        return switch (scope) {
            case LeaseStore.OfRemote(String name) -> "remote:" + name;
            case LeaseStore.OfJob(String id) -> "job:" + id;
        };
    }
}
