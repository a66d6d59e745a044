package dev.sluice.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.upload.job.Rejection;
import org.junit.jupiter.api.Test;

class BudgetTest {
    @Test
    void aRunPastTheBudgetIsRefusedUntilAnotherHasEnded() {
        var budget = new Budget(10, "pairs");

        try (var _ = budget.take(6)) {
            assertThatThrownBy(() -> budget.take(5))
                    .isInstanceOfSatisfying(
                            Rejection.class,
                            refused -> assertThat(refused.code().status()).isEqualTo(429))
                    .hasMessageContaining("too many pairs");
        }

        assertThatCode(() -> budget.take(10)).doesNotThrowAnyException();
    }
}
