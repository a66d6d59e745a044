package dev.sluice.remote.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedSyncTest {
    @TempDir
    Path folder;

    private final AtomicLong clock = new AtomicLong();
    private final Disk disk = new Disk();
    private final SharedSync shared = new SharedSync(_ -> Optional.of(disk), clock::get);
    private final List<SharedSync.Writer> writers = new ArrayList<>();

    private static final class Disk implements SharedSync.FileSystem {
        final AtomicInteger syncs = new AtomicInteger();
        volatile BooleanSupplier sync = () -> true;
        volatile boolean closed;

        @Override
        public boolean holds(Path file) {
            return !file.endsWith("mounted");
        }

        @Override
        public boolean sync() {
            syncs.incrementAndGet();
            return sync.getAsBoolean();
        }

        @Override
        public void close() {
            closed = true;
        }
    }

    @BeforeEach
    void beginManyFiles() {
        for (int i = 0; i < SharedSync.MIN_WRITERS; i++) {
            writers.add(shared.join(folder));
        }
    }

    @Test
    void filesThatAskDuringASyncShareTheNextOne() throws Exception {
        var running = new Semaphore(0);
        disk.sync = () -> {
            running.acquireUninterruptibly();
            return true;
        };
        var waiting = new ArrayList<Thread>();
        var ownSyncs = new AtomicInteger();
        for (int i = 0; i < 5; i++) {
            SharedSync.Writer writer = shared.join(folder);
            Thread fiber = Thread.startVirtualThread(() -> ownSyncs.addAndGet(syncsItself(writer, "a") ? 1 : 0));
            Awaitility.await().pollInterval(Duration.ofMillis(5)).until(() -> fiber.getState() == Thread.State.WAITING);
            waiting.add(fiber);
        }

        running.release(5);

        for (Thread fiber : waiting) {
            assertThat(fiber.join(Duration.ofSeconds(30))).isTrue();
        }
        assertThat(disk.syncs).hasValue(2);
        assertThat(ownSyncs)
                .as("only who began a sync flushes the disk's cache after it")
                .hasValue(2);
    }

    @Test
    void aFileThatWasBegunEarlierOrIsOnAnotherFileSystemSyncsItself() {
        assertThat(syncsItself(writers.getFirst(), "a")).isTrue();
        assertThat(syncsItself(writers.getLast(), "mounted")).isTrue();
        assertThat(disk.syncs).hasValue(0);
    }

    @Test
    void afterAnErrorEachFileSyncsItselfSinceTheErrorMayBeItsOwn() {
        SharedSync.Writer other = shared.join(folder);
        disk.sync = () -> false;
        assertThat(syncsItself(writers.getLast(), "a")).isTrue();
        disk.sync = () -> true;

        assertThat(syncsItself(other, "b")).isTrue();

        assertThat(disk.syncs).hasValue(1);
    }

    @Test
    void aSlowSyncIsNotRepeatedForAWhile() {
        long slow = 2 * SharedSync.SLOW.toNanos();
        disk.sync = () -> clock.addAndGet(slow) > 0;
        syncsItself(writers.getLast(), "a");

        assertThat(syncsItself(shared.join(folder), "b")).isTrue();
        assertThat(disk.syncs).hasValue(1);

        clock.addAndGet(SharedSync.PAUSE_FACTOR * slow);
        syncsItself(shared.join(folder), "c");
        assertThat(disk.syncs).hasValue(2);
    }

    @Test
    void theFileSystemIsLetGoWithTheLastFile() {
        writers.removeLast().close();
        assertThat(disk.closed).isFalse();

        writers.forEach(SharedSync.Writer::close);

        assertThat(disk.closed).isTrue();
    }

    @Test
    void linuxSyncsARealFileSystem() throws Exception {
        Assumptions.assumeTrue(SyncFs.isReliableFor(folder));
        try (SharedSync.FileSystem real = SyncFs.open(folder).orElseThrow()) {
            assertThat(real.holds(Files.writeString(folder.resolve("a"), "a"))).isTrue();
            assertThat(real.holds(Path.of("/proc/self"))).isFalse();
            assertThat(real.sync()).isTrue();
        }
    }

    private boolean syncsItself(SharedSync.Writer writer, String name) {
        var forced = new AtomicBoolean();
        try {
            writer.sync(() -> forced.set(true), folder.resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return forced.get();
    }
}
