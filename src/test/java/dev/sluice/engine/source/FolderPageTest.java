package dev.sluice.engine.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.concurrent.flow.Lane;
import dev.sluice.engine.job.Location;
import dev.sluice.engine.plan.RetryingRequester;
import dev.sluice.engine.view.Listing;
import dev.sluice.remote.FailureException;
import dev.sluice.remote.Remote;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Entry;
import dev.sluice.remote.capability.Requester;
import dev.sluice.remote.objects.ObjectListing;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.testing.MemoryType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One folder of a store that has no folders, and lists a thousand sorted keys to a request. */
class FolderPageTest {
    private final NavigableSet<String> keys = new TreeSet<>(Entry.KEY_ORDER);
    private int requests;

    @Test
    void aLargeSubfolderIsSkippedAndNotRead() throws Exception {
        IntStream.range(0, 20_000).forEach(i -> keys.add("in/big/" + i));
        keys.addAll(List.of("in/a", "in/big-file", "in/big0", "in/small/deep/b", "inbox/c"));

        assertThat(read("", 100))
                .returns(List.of("in/big/", "in/small/"), FolderPage.Page::folders)
                .extracting(FolderPageTest::filesOf)
                .isEqualTo(List.of("in/a", "in/big-file", "in/big0"));
        assertThat(requests).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void pagesGiveEachNameOnceAndAKeyThatNamesNoFolderIsShownWhole(int limit) throws Exception {
        keys.addAll(List.of("in/a", "in/a/1", "in/a/2", "in/a.txt", "in/b/c/d", "in//x", "in/../y", "in/😀/z"));

        var seen = new ArrayList<String>();
        for (Optional<String> after = Optional.of(""); after.isPresent(); ) {
            FolderPage.Page page = read(after.get(), limit);
            seen.addAll(page.folders());
            seen.addAll(filesOf(page));
            after = Listing.place(page.next());
        }
        assertThat(seen).containsExactlyInAnyOrder("in/a", "in/a/", "in/a.txt", "in/b/", "in//x", "in/../y", "in/😀/");
    }

    private FolderPage.Page read(String after, int limit) throws Exception {
        Remote remote =
                new MemoryType().settings("mem", "mem", RemoteLimits.DEFAULT).open(null);
        SourceTree tree = new Sources(Map.of("mem", remote), Set.of())
                .treeAt(Location.parse("mem:in"), new Filter(List.of(), List.of()));
        var listing = new ObjectListing(this::fetch, (Capability.Read) remote);
        var store = new Capability.Browse() {
            @Override
            public boolean list(String path, Entry.Selection selection, Entry.Sink found, Requester requester)
                    throws FailureException, InterruptedException {
                return listing.list(path, selection, found, requester);
            }

            @Override
            public boolean sorted() {
                return true;
            }
        };
        return FolderPage.read(store, tree, after, limit, RetryingRequester.ofCaller(remote, Duration.ofSeconds(1)));
    }

    private ObjectListing.Page fetch(String prefix, String token, String after, Lane lane) {
        requests++;
        List<Entry.File> page = keys.tailSet(after, false).stream()
                .filter(key -> key.startsWith(prefix))
                .limit(1000)
                .map(key -> new Entry.File(key, 1, 0, "v", null))
                .toList();
        return new ObjectListing.Page(page, page.size() == 1000, "");
    }

    private static List<String> filesOf(FolderPage.Page page) {
        return page.items().stream().map(RemoteFile::key).toList();
    }
}
