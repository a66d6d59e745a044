package dev.sluice.remote.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class HostAddressesTest {
    private static final InetAddress ONE = InetAddress.ofLiteral("127.0.0.1");
    private static final InetAddress TWO = InetAddress.ofLiteral("127.0.0.2");
    private static final Duration AMPLE = Duration.ofMinutes(1);

    @Test
    void theAddressThatWasReachedIsTriedFirst() {
        var addresses = new HostAddresses("store", _ -> new InetAddress[] {ONE, TWO}, AMPLE);
        assertThat(addresses.resolve().join()).containsExactly(ONE, TWO);

        addresses.prefer(TWO);

        assertThat(addresses.resolve().join()).containsExactly(TWO, ONE);
    }

    @Test
    void aResolverThatHangsBlocksNoCallerAndIsAskedOnce() {
        var asked = new AtomicInteger();
        var answer = new CompletableFuture<InetAddress[]>();
        var addresses = new HostAddresses(
                "store",
                _ -> {
                    asked.incrementAndGet();
                    return answer.join();
                },
                Duration.ofMillis(20));

        for (int i = 0; i < 3; i++) {
            assertThatThrownBy(addresses.resolve()::join).hasCauseInstanceOf(TimeoutException.class);
        }

        assertThat(asked).hasValueLessThanOrEqualTo(1);
        answer.complete(new InetAddress[] {ONE});
    }

    @Test
    void aNameThatWasUnknownIsAskedForAgain() {
        var asked = new AtomicInteger();
        var addresses = new HostAddresses(
                "store",
                name -> {
                    if (asked.incrementAndGet() == 1) {
                        throw new UnknownHostException(name);
                    }
                    return new InetAddress[] {ONE};
                },
                AMPLE);

        assertThatThrownBy(addresses.resolve()::join).hasCauseInstanceOf(UnknownHostException.class);
        assertThat(addresses.resolve().join()).containsExactly(ONE);
    }
}
