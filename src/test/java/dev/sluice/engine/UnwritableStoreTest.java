package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.engine.job.JobState;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.sqlite.SQLiteConfig;

/** SQLite, while something keeps it from being written. */
class UnwritableStoreTest extends EngineFixture {
    @Test
    void theEngineIsUnreadyWhileAnotherProgramHoldsTheWriteLock() throws Exception {
        start("");
        try (var other = new SQLiteConfig().createConnection("jdbc:sqlite:" + folder.resolve("sluice-data/sluice.db"));
                var sql = other.createStatement()) {
            sql.execute("PRAGMA busy_timeout = 10000");
            sql.execute("BEGIN IMMEDIATE");

            await().atMost(Duration.ofSeconds(20)).until(() -> !sluice.engine().ready());
        }

        await().atMost(Duration.ofSeconds(20)).until(sluice.engine()::ready);
        assertThat(sluice.finish(sluice.sendAlone("partner", "a", "text").id()).state())
                .isEqualTo(JobState.SUCCEEDED);
    }
}
