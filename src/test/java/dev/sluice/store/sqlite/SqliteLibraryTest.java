package dev.sluice.store.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.store.SqlStore;
import dev.sluice.testing.ChildJvm;
import java.nio.file.Path;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteLibraryTest {
    private static final int KILLED = 137;

    @Test
    void aKillLeavesNothingInTheTemporaryFolder(@TempDir Path folder) throws Exception {
        var jvm = new ChildJvm(folder);

        jvm.run(OpensAndDies.class, KILLED);

        assertThat(folder.resolve("sluice.db")).exists();
        assertThat(jvm.temporaryFolder()).isEmptyDirectory();
    }

    /** Ends as a kill does, with no shutdown hook. */
    static final class OpensAndDies {
        private OpensAndDies() {}

        static void main() {
            var _ = SqlStore.sqlite(Path.of("sluice.db").toAbsolutePath(), InstantSource.system());
            Runtime.getRuntime().halt(KILLED);
        }
    }
}
