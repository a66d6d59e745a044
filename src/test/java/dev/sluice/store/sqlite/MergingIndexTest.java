package dev.sluice.store.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.capability.Entry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergingIndexTest {
    private static final List<String> ENDINGS = List.of("", "/a", ".txt", "\"é\\", "\uFFFD", "😀");

    @TempDir
    Path folder;

    /** Listings that are in order for a while, and then perhaps repeat a key, go back, or leave the other behind. */
    @Test
    void itAnswersAsTheIndexOnDiskDoes() throws Exception {
        for (int seed = 0; seed < 150; seed++) {
            var random = new Random(seed);
            Deque<String> source = listing(random);
            Deque<String> destination = listing(random);
            try (var merging = new MergingIndex(folder, 5 + random.nextInt(60), Duration.ZERO);
                    var plain = new SqliteListingIndex(folder)) {
                while (!source.isEmpty() || !destination.isEmpty()) {
                    if (random.nextBoolean()) {
                        List<Entry.File> files = take(destination, random).stream()
                                .map(key -> new Entry.File(
                                        key,
                                        random.nextInt(9),
                                        random.nextLong(),
                                        "" + random.nextInt(),
                                        random.nextBoolean() ? null : "00"))
                                .toList();
                        merging.addDestination(files);
                        plain.addDestination(files);
                    } else {
                        List<String> keys = take(source, random);
                        assertThat(merging.match(keys)).as("seed " + seed).isEqualTo(plain.match(keys));
                    }
                }
                assertThat(merging.unmatched("", 1000)).as("seed " + seed).isEqualTo(plain.unmatched("", 1000));
            }
        }
    }

    @Test
    void aDestinationThatIsFarAheadWaitsForTheSource() throws Exception {
        try (var index = new MergingIndex(folder, 1, Duration.ofMinutes(1))) {
            index.addDestination(List.of(file("a")));
            var adding = new FutureTask<>(() -> {
                index.addDestination(List.of(file("b")));
                return true;
            });
            Thread listing = Thread.startVirtualThread(adding);
            Awaitility.await().until(() -> listing.getState() == Thread.State.TIMED_WAITING);

            assertThat(index.match(List.of("a"))).containsOnlyKeys("a");

            assertThat(adding.get(30, TimeUnit.SECONDS)).isTrue();
            assertThat(index.unmatched("", 10)).containsExactly(file("b"));
        }
    }

    @Test
    void keysAreInTheOrderOfTheirBytes() {
        for (String one : ENDINGS) {
            for (String other : ENDINGS) {
                assertThat(Integer.signum(Entry.KEY_ORDER.compare(one, other)))
                        .isEqualTo(Integer.signum(Arrays.compareUnsigned(one.getBytes(UTF_8), other.getBytes(UTF_8))));
            }
        }
    }

    private static Entry.File file(String key) {
        return new Entry.File(key, 1, 2, "3", null);
    }

    private static Deque<String> listing(Random random) {
        var keys = new ArrayList<>(IntStream.range(0, 12)
                .boxed()
                .flatMap(number -> ENDINGS.stream().map(ending -> number + ending))
                .filter(_ -> random.nextInt(5) > 0)
                .sorted(Entry.KEY_ORDER)
                .toList());
        if (random.nextInt(3) == 0) {
            keys.add(random.nextInt(keys.size()), keys.get(random.nextInt(keys.size())));
        }
        return new ArrayDeque<>(keys);
    }

    private static List<String> take(Deque<String> keys, Random random) {
        return Stream.generate(keys::remove)
                .limit(Math.min(keys.size(), random.nextInt(8)))
                .toList();
    }
}
