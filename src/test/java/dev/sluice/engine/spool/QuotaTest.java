package dev.sluice.engine.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.engine.caller.Caller;
import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import dev.sluice.engine.queue.model.NewFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QuotaTest {
    private static final Caller BILLING = new Caller("billing", List.of(), 1000);
    private static final Caller SHOP = new Caller("journal", List.of(), 1000);

    @TempDir
    Path folder;

    @Test
    void manyRequestsAtOnceFillTheQuotaAndNoMoreWhileOthersGoOn() throws Exception {
        try (var spool = new Spool(folder, 10_000, 10_000)) {
            var kept = new AtomicInteger();
            try (var requests = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = 0; i < 40; i++) {
                    var _ = requests.submit(() -> {
                        keep(spool, BILLING, 1, 100);
                        return kept.incrementAndGet();
                    });
                }
            }
            assertThat(kept).hasValue(10);
            assertThat(Spool.bodySizes(folder).getSum()).isEqualTo(1000);
            assertOverQuota(spool, BILLING, 1);
            keep(spool, SHOP, 1, 1000);
            keep(spool, Caller.OPERATOR, 1, 8000);
            assertThat(spool.size()).isEqualTo(10_000);
        }
    }

    @Test
    void theQuotaHoldsAfterARestartAndIsFreedAsBodiesLeave() throws Exception {
        List<String> names;
        try (var spool = new Spool(folder, 10_000, 10_000)) {
            names = keep(spool, SHOP, 20, 50);
        }

        try (var spool = new Spool(folder, 10_000, 10_000)) {
            spool.sweep(Set::copyOf);
            assertOverQuota(spool, SHOP, 1);
            spool.delete(names.getFirst());
            assertOverQuota(spool, SHOP, 51);
            keep(spool, SHOP, 1, 50);
            keep(spool, new Caller(SHOP.name(), List.of(), 1100), 1, 100);
        }
    }

    private static void assertOverQuota(Spool spool, Caller caller, int size) {
        assertThatThrownBy(() -> keep(spool, caller, 1, size))
                .isInstanceOfSatisfying(
                        Rejection.class, it -> assertThat(it.code()).isEqualTo(Code.SPOOL_FULL))
                .hasMessageContaining("sluice.callers." + caller.name() + ".max-spool-size");
    }

    private static List<String> keep(Spool spool, Caller caller, int count, int size) throws IOException {
        BodyBatch batch = spool.batch(caller);
        try {
            for (int i = 0; i < count; i++) {
                batch.open("file" + i, null, 0).write(new byte[size]);
            }
        } catch (Rejection e) {
            batch.discard();
            throw e;
        }
        batch.sync();
        List<String> names =
                batch.files().stream().map(file -> ((NewFile.Body) file).name()).toList();
        batch.keepAllBut(_ -> false);
        return names;
    }
}
