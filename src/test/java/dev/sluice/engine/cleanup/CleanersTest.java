package dev.sluice.engine.cleanup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.background.BackgroundTask;
import dev.sluice.engine.caller.Caller;
import dev.sluice.engine.job.Job;
import dev.sluice.engine.queue.model.NewFile;
import dev.sluice.engine.queue.model.WriteAttempt;
import dev.sluice.engine.spool.BodyBatch;
import dev.sluice.engine.spool.Spool;
import dev.sluice.testing.PartFixture;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CleanersTest extends PartFixture {
    @Test
    void aFinishedJobIsForgottenWhenItsRetentionIsOver() {
        String finished = jobOf();
        String open = create("{'to': 'mem:'}");
        var cleaner = new StoreCleaner(store.cleanup(), _ -> {}, Duration.ofDays(30), clock);

        clock.advance(Duration.ofDays(30));
        assertThat(cleaner.step()).isEqualTo(Duration.ofMinutes(1));
        assertThat(store.jobs().find(List.of(finished, open))).hasSize(2);

        clock.advance(Duration.ofMillis(1));
        assertThat(cleaner.step()).isZero();
        assertThat(store.jobs().find(List.of(finished, open)))
                .extracting(Job::id)
                .containsExactly(open);
    }

    @Test
    void ofTheBodiesOfAWriteInDoubtOnlyThoseThatARowNamesStay(@TempDir Path folder) throws Exception {
        try (var spool = new Spool(folder, 100, 100)) {
            BodyBatch batch = spool.batch(Caller.OPERATOR);
            batch.open("kept", null, 0).write(new byte[3]);
            batch.open("lost", null, 0).write(new byte[50]);
            batch.sync();
            var kept = (NewFile.Body) batch.files().iterator().next();
            store.files().append(create("{'to': 'mem:'}"), List.of(kept), new WriteAttempt());
            var cleaner = new OrphanCleaner(store.files());
            cleaner.add(new WriteAttempt(), batch);

            assertThat(cleaner.step()).isEqualTo(BackgroundTask.UNTIL_WOKEN);

            assertThat(spool.size()).isEqualTo(3);
            assertThat(spool.open(kept.name())).isPresent();
        }
    }
}
