package dev.sluice.engine.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.concurrent.flow.Slot;
import dev.sluice.engine.dispatch.Prefetcher;
import dev.sluice.engine.queue.LeaseStore;
import dev.sluice.engine.queue.model.Activity;
import dev.sluice.engine.queue.model.Lease;
import dev.sluice.testing.PartFixture;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class LeaseRenewerTest extends PartFixture implements LeaseRenewer.Holder {
    private int renewals;
    private int rejoins;

    @Test
    void anIdleNodeRenewsEveryTwoSecondsAndTrustsARenewalForTwelve() throws InterruptedException {
        LeaseRenewer renewer = renewer();
        assertThat(renewer.healthy()).isFalse();

        for (int millis = 0; millis <= 4000; millis += 500) {
            renewer.step();
            clock.advance(Duration.ofMillis(500));
        }
        assertThat(renewals).isEqualTo(3);

        clock.advance(Duration.ofMillis(11_499));
        assertThat(renewer.healthy()).isTrue();
        clock.advance(Duration.ofMillis(1));
        assertThat(renewer.healthy()).isFalse();
    }

    @Test
    void aRequestGetsASlotOnlyOnceTheStoreHasGrantedAShare() throws InterruptedException {
        LeaseRenewer renewer = renewer();
        CompletableFuture<Slot> slot = remote.throttle().gate().lane().acquire();
        assertThat(slot).isNotDone();

        renewer.step();

        assertThat(slot).isCompleted();
    }

    @Test
    void aNodeWhoseLeaseHasEndedJoinsAgain() throws InterruptedException {
        LeaseRenewer renewer = renewer();
        store.leases().leave(lease);

        renewer.step();

        assertThat(rejoins).isOne();
        assertThat(renewer.healthy()).isFalse();
    }

    @Test
    void aNodeThatIsOwedSlotsAsksAtEverySampleButNotForLong() throws InterruptedException {
        LeaseRenewer renewer = renewerThatIsGranted(() -> new LeaseStore.Grant(0, 10, true));
        var _ = remote.throttle().gate().lane().acquire();

        assertThat(renewalsIn(renewer, 600)).isEqualTo(30);
        assertThat(renewalsIn(renewer, 2000)).isEqualTo(10);
    }

    @Test
    void aNodeReportsAtOnceThatItHasLetGoOfASlot() throws InterruptedException {
        var grant = new AtomicReference<>(new LeaseStore.Grant(1, 0, false));
        LeaseRenewer renewer = renewerThatIsGranted(grant::get);
        CompletableFuture<Slot> slot = remote.throttle().gate().lane().acquire();
        renewalsIn(renewer, 20);
        grant.set(LeaseStore.Grant.NONE);
        assertThat(renewalsIn(renewer, 400)).isEqualTo(2);
        assertThat(renewalsIn(renewer, 40)).isZero();

        slot.resultNow().close();

        assertThat(renewalsIn(renewer, 20)).isOne();
    }

    private int renewalsIn(LeaseRenewer renewer, int millis) throws InterruptedException {
        int before = renewals;
        for (int passed = 0; passed < millis; passed += 20) {
            renewer.step();
            clock.advance(Duration.ofMillis(20));
        }
        return renewals - before;
    }

    private LeaseRenewer renewerThatIsGranted(Supplier<LeaseStore.Grant> grant) {
        var leases = (LeaseStore) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {LeaseStore.class},
                (_, method, _) -> method.getName().equals("renew")
                        ? Optional.of(Map.of(new LeaseStore.OfRemote("mem"), grant.get()))
                        : null);
        return new LeaseRenewer(leases, List.of(remote), this, clock);
    }

    private LeaseRenewer renewer() {
        return new LeaseRenewer(store.leases(), List.of(remote), this, clock);
    }

    @Override
    public Optional<Lease> lease() {
        return Optional.of(lease);
    }

    @Override
    public List<Prefetcher> prefetchers() {
        return List.of();
    }

    /** It is asked for once with each renewal. */
    @Override
    public Activity activity() {
        renewals++;
        return new Activity(List.of(), Map.of());
    }

    @Override
    public void rejoin() {
        rejoins++;
    }
}
