package dev.sluice.web.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.web.memory.MemoryBudget.Reservation;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private static final long MB = 1_000_000;

    private final MemoryBudget budget = new MemoryBudget(100 * MB);

    @Test
    void largerReservationsLeaveRoomForSmallerOnes() {
        holding(85 * MB);
        assertThat(budget.open().tryGrow(2 * MB)).isFalse();
        for (int i = 0; i < 10; i++) {
            holding(MB);
        }

        assertThat(budget.open().tryGrow(MB)).isFalse();
        assertThat(budget.open().tryGrow(20_000)).isTrue();
    }

    @Test
    void largeOnesWaitInTheirOrderAndSmallOnesPassThem() {
        Reservation holder = holding(60 * MB);
        CompletableFuture<Boolean> first = budget.open().grow(80 * MB);
        CompletableFuture<Boolean> second = budget.open().grow(10 * MB);

        assertThat(second).isNotDone();
        assertThat(budget.open().grow(MB)).isCompletedWithValue(true);
        holder.close();

        assertThat(first).isCompletedWithValue(true);
        assertThat(second).isNotDone();
    }

    @Test
    void ofThoseThatWouldWaitForEachOtherOnlyTheLargestDoes() {
        Reservation larger = holding(45 * MB);
        Reservation smaller = holding(40 * MB);

        CompletableFuture<Boolean> refused = smaller.temporary().grow(2 * MB);
        CompletableFuture<Boolean> waiting = larger.grow(2 * MB);

        assertThat(refused).isCompletedWithValue(false);
        assertThat(waiting).isNotDone();
        smaller.close();
        assertThat(waiting).isCompletedWithValue(true);
    }

    @Test
    void ofThoseThatGrowWithoutWaitingTheFirstKeepsRoom() {
        Reservation first = holding(2 * MB);
        Reservation second = holding(42 * MB);

        assertThat(second.tryGrow(MB)).isFalse();
        assertThat(first.tryGrow(41 * MB)).isTrue();
    }

    @Test
    void oneThatLeavesHoldsNobodyUpAndKeepsNothing() {
        Reservation holder = holding(60 * MB);
        Reservation leaving = budget.open();
        CompletableFuture<Boolean> first = leaving.grow(80 * MB);
        CompletableFuture<Boolean> second = budget.open().grow(80 * MB);
        CompletableFuture<Boolean> third = budget.open().grow(10 * MB);

        leaving.close();
        second.cancel(false);
        holder.close();

        assertThat(first).isCompletedWithValue(false);
        assertThat(third).isCompletedWithValue(true);
        assertThat(leaving.tryGrow(1)).isFalse();
        assertThat(budget.used()).isEqualTo(10 * MB);
    }

    @Test
    void whatCanNeverFitIsRefusedAtOnce() {
        assertThat(budget.open().grow(86 * MB)).isCompletedWithValue(false);
    }

    @Test
    void theBudgetFollowsTheHeap() {
        assertThat(MemoryBudget.forHeap(3L << 30).capacity()).isEqualTo(2L << 30);
        assertThat(MemoryBudget.forHeap(128 << 20).capacity()).isEqualTo(64 << 20);
        assertThat(MemoryBudget.forHeap(64 << 20).capacity()).isEqualTo(16 << 20);
    }

    private Reservation holding(long bytes) {
        Reservation reservation = budget.open();
        assertThat(reservation.tryGrow(bytes)).isTrue();
        return reservation;
    }
}
