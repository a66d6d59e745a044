package dev.sluice.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.engine.job.Rejection;
import dev.sluice.web.memory.MemoryBudget;
import org.junit.jupiter.api.Test;

class BudgetTest {
    @Test
    void aRunPastTheBudgetIsRefusedUntilAnotherHasEnded() {
        var budget = new Budget(10, "pairs", new MemoryBudget(1_000));

        try (var _ = budget.take(6, 1)) {
            assertThatThrownBy(() -> budget.take(5, 1))
                    .isInstanceOfSatisfying(
                            Rejection.class,
                            refused -> assertThat(refused.code().status()).isEqualTo(429))
                    .hasMessageContaining("too many pairs");
        }

        assertThatCode(() -> budget.take(10, 1)).doesNotThrowAnyException();
    }

    @Test
    void aRunThatFindsNoMemoryIsRefusedAndTakesNothing() {
        var budget = new Budget(10, "pairs", new MemoryBudget(1_000));

        assertThatThrownBy(() -> budget.take(10, 101)).hasMessageContaining("memory");
        assertThatCode(() -> budget.take(10, 100)).doesNotThrowAnyException();
    }
}
