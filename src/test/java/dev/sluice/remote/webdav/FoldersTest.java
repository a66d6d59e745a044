package dev.sluice.remote.webdav;

import static dev.sluice.remote.Bench.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.Bench;
import dev.sluice.remote.Failure;
import dev.sluice.remote.OnReceiver;
import dev.sluice.remote.settings.Endpoint;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a server that is strict about folders, which rclone is not. */
class FoldersTest extends OnReceiver {
    private final Set<String> folders = ConcurrentHashMap.newKeySet();

    @ParameterizedTest
    @CsvSource({"1, 405", "8, 405", "1, 409", "8, 409", "8, 423"})
    void eachFolderIsAskedForOnceWhateverTheServerSaysOfThoseThatExist(int limit, int exists) throws Exception {
        serve(limit, exists);
        folders.addAll(List.of("dav/", "dav/old/"));

        var calls = bench.putMany("old/new/a/", 20);
        calls.addAll(bench.putMany("old/new/b/", 20));
        calls.addAll(bench.putMany("old/", 20));

        Bench.assertAllOk(calls);
        assertThat(requests("MKCOL"))
                .extracting(Receiver.Request::path)
                .containsExactlyInAnyOrder("dav/old/", "dav/old/new/", "dav/old/new/a/", "dav/old/new/b/");
        assertThat(requests("PUT")).hasSize(60);
        assertThat(receiver.peakOpen()).isLessThanOrEqualTo(limit);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8})
    void foldersThatVanishAreMadeAgainAboutOnce(int limit) throws Exception {
        serve(limit, 405);
        Bench.assertAllOk(bench.putMany("a/b/first", 20));
        int before = requests("MKCOL").size();

        folders.clear();
        Bench.assertAllOk(bench.putMany("a/b/second", 20));

        assertThat(receiver.stored()).hasSize(40);
        assertThat(requests("MKCOL").size() - before).isBetween(3, 6);
    }

    @Test
    void aConflictThatNoFolderMendsCostsAnAttempt() throws Exception {
        serve(1, 405);
        receiver.script(request -> Answer.status(request.method().equals("PUT") ? 409 : 405));

        assertThat(reasonOf(bench.put("a/b"), Failure.Retryable.class)).contains("409");
        assertThat(requests("PUT")).hasSize(3);
    }

    @Test
    void aServerErrorInAFolderThatIsThereSendsNoBodyTwice() throws Exception {
        serve(1, 405);
        receiver.script(request -> Answer.status(request.method().equals("PUT") ? 500 : 405));

        assertThat(reasonOf(bench.put("a/b"), Failure.Retryable.class)).contains("500");
        assertThat(requests("PUT")).hasSize(1);
    }

    private void serve(int limit, int exists) {
        open(new WebDavSettings(
                "dav", Endpoint.of(receiver.url() + "/dav"), WebDavSettings.DEFAULT_CHUNK_SIZE, limit(limit)));
        receiver.script(request -> {
            String parent = request.path().replaceFirst("[^/]+/?$", "");
            if (!parent.isEmpty() && !folders.contains(parent)) {
                return Answer.status(409);
            }
            return Answer.status(request.method().equals("PUT") || folders.add(request.path()) ? 201 : exists);
        });
    }
}
