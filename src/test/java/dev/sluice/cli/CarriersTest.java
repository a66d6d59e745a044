package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CarriersTest {
    private final Carriers carriers = new Carriers(2);

    @Test
    void thereIsOneForEachCoreOnlyWhileTheCoresAreBusy() {
        assertThat(carriers.next(0, false)).isEqualTo(Carriers.MANY);
        assertThat(carriers.next(1.7, false)).isEqualTo(2);
        assertThat(carriers.next(0.5, false)).isEqualTo(Carriers.MANY);
        assertThat(carriers.next(1.7, false)).isEqualTo(2);
    }

    @Test
    void aStarvingFiberBringsManyForAWhileThoughTheCoresAreBusy() {
        assertThat(carriers.next(2, true)).isEqualTo(Carriers.MANY);

        assertThat(IntStream.range(1, Carriers.INTERVALS_AFTER_STARVING).map(_ -> carriers.next(2, false)))
                .containsOnly(Carriers.MANY);
        assertThat(carriers.next(2, false)).isEqualTo(2);
    }
}
