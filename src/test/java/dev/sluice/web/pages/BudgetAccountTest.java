package dev.sluice.web.pages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.pages.Shop;
import dev.sluice.testing.OnFiber;
import dev.sluice.web.memory.MemoryBudget;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(OnFiber.class)
class BudgetAccountTest {
    private static final long MB = 1_000_000;

    private final MemoryBudget budget = new MemoryBudget(100 * MB);

    @Test
    void theFirstLargePageWaitsForTheOthersAndTheyDoNotWaitForIt() throws InterruptedException {
        var first = new BudgetAccount(budget);
        var second = new BudgetAccount(budget);
        assertThat(first.tryReserve(2 * MB)).isTrue();
        assertThat(second.tryReserve(42 * MB)).isTrue();
        var granted = new CompletableFuture<Boolean>();

        Thread page = Thread.startVirtualThread(() -> granted.complete(first.tryReserve(60 * MB)));

        Shop.until(() -> granted.isDone() || page.getState() == Thread.State.WAITING);
        assertThat(granted).isNotDone();
        assertThat(second.tryReserve(MB)).isFalse();

        second.close();
        assertThat(Fibers.await(granted)).isTrue();
    }
}
