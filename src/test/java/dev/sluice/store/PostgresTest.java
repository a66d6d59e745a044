package dev.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.engine.queue.LeaseStore;
import dev.sluice.engine.queue.Store;
import dev.sluice.engine.queue.model.Claim;
import dev.sluice.engine.queue.model.LaneId;
import dev.sluice.engine.queue.model.Lease;
import dev.sluice.engine.queue.model.WriteAttempt;
import dev.sluice.store.db.Schema;
import dev.sluice.store.postgres.Postgres;
import dev.sluice.testing.PostgresServer;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class PostgresTest {
    private static final StoreFixture.Opener POSTGRESQL =
            (_, clock) -> open(PostgresServer.shared().newDatabase(), "a", clock);
    private static final LeaseStore.Scope REMOTE = new LeaseStore.OfRemote("partner");

    private static Store open(PostgresServer.Database database, String node, InstantSource clock) {
        return SqlStore.postgresql(database.url(), new Properties(), node, clock);
    }

    @Nested
    class OfJobs extends JobsConformance {
        OfJobs() {
            super(POSTGRESQL);
        }
    }

    @Nested
    class OfClaims extends ClaimsConformance {
        OfClaims() {
            super(POSTGRESQL);
        }
    }

    @Test
    void nodesThatStartTogetherMigrateOnce() throws SQLException {
        var database = PostgresServer.shared().newDatabase();

        List<Store> nodes = Stream.of("a", "b", "c", "d")
                .gather(Gatherers.mapConcurrent(4, node -> open(database, node, InstantSource.system())))
                .toList();
        nodes.forEach(Store::close);

        assertThat(nodes)
                .extracting(Store::identity)
                .containsOnly(nodes.getFirst().identity());
        assertThat(database.number("SELECT count(*) FROM flyway_schema_history"))
                .isEqualTo(Schema.VERSION);
    }

    @Test
    void aBugInAStatementIsNoOutage() {
        try (var database = new Postgres(PostgresServer.shared().newDatabase().url(), new Properties())) {
            StoreFixture.assertBugsAreNoOutages(database);
        }
    }

    @Test
    void aSchemaFromANewerBuildIsRefused() throws SQLException {
        var database = PostgresServer.shared().newDatabase();
        open(database, "a", InstantSource.system()).close();
        database.execute("UPDATE flyway_schema_history SET version = '99'");

        assertThatThrownBy(() -> open(database, "a", InstantSource.system()))
                .hasMessageContaining("from a newer Sluice");
    }

    @Test
    void anExpiredLeaseIsDeadBeforeItIsReaped() throws SQLException {
        var database = PostgresServer.shared().newDatabase();
        try (Store store = open(database, "a", InstantSource.system())) {
            String job = store.jobs()
                    .create(StoreFixture.request("{'to': 'out:'}"), null)
                    .id();
            store.files().append(job, List.of(StoreFixture.listed("a")), new WriteAttempt());
            LaneId lane = StoreFixture.lanesOf(store).getFirst();
            Lease frozen = store.leases().join(StoreFixture.LONG);
            Claim claim = store.claims()
                    .claim(frozen, lane, StoreFixture.ADDRESS, 1, 1)
                    .claims()
                    .getFirst();
            assertThat(renew(store, frozen, 10, 0)).isEqualTo(10);

            database.execute("UPDATE leases SET expires_at = 1");
            store.claims().record(frozen, List.of(StoreFixture.done(claim)));

            assertThat(store.jobs().get(job).files().done()).isZero();
            assertThat(store.leases().renew(frozen, StoreFixture.LONG, List.of(), StoreFixture.IDLE))
                    .isEmpty();
            Lease heir = store.leases().join(StoreFixture.LONG);
            assertThat(renew(store, heir, 10, 0)).isEqualTo(10);
            store.leases().reap();
            assertThat(store.claims()
                            .claim(heir, lane, StoreFixture.ADDRESS, 1, 1)
                            .claims())
                    .hasSize(1);
        }
    }

    @Test
    void whatNodesMayBeUsingNeverPassesTheLimitAndSettlesOnTheirDemand() {
        try (Store store = POSTGRESQL.open(null, InstantSource.system())) {
            var random = new Random(6);
            List<Lease> nodes = Stream.generate(() -> store.leases().join(StoreFixture.LONG))
                    .limit(4)
                    .toList();
            var using = new int[nodes.size()];
            for (int beat = 0; beat < 300; beat++) {
                int node = random.nextInt(nodes.size());
                int granted = renew(store, nodes.get(node), random.nextInt(11), using[node]);
                // Requests beyond a share that has shrunk end in their own time.
                using[node] = Math.max(granted, random.nextInt(using[node] + 1));
                assertThat(Arrays.stream(using).sum()).isLessThanOrEqualTo(10);
            }

            int[] wanted = {0, 2, 10, 10};
            for (int beat = 0; beat < 4 * nodes.size(); beat++) {
                int node = beat % nodes.size();
                using[node] = renew(store, nodes.get(node), wanted[node], using[node]);
            }
            assertThat(using).containsExactly(0, 2, 4, 4);
        }
    }

    private static int renew(Store store, Lease lease, int wanted, int held) {
        var demand = new LeaseStore.Demand(REMOTE, 10, wanted, held);
        return store.leases()
                .renew(lease, StoreFixture.LONG, List.of(demand), StoreFixture.IDLE)
                .orElseThrow()
                .get(REMOTE)
                .slots();
    }
}
