package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.wire.Authority;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SampleFiles;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The flag {@code --ca-certificate} of the commands that transfer and list. */
class PrivateAuthorityTest {
    private static final String FLAG = "--ca-certificate";

    private static Path ca;
    private static Receiver server;

    @TempDir
    Path folder;

    @BeforeAll
    static void startServer(@TempDir Path keys) throws Exception {
        var authority = new Authority(keys);
        ca = authority.certificate();
        Endpoint.Identity identity = authority.issue("server");
        server = Receiver.start(new HttpServerOptions()
                        .setPort(0)
                        .setSsl(true)
                        .setKeyCertOptions(new PemKeyCertOptions()
                                .setCertPath(identity.certificate().toString())
                                .setKeyPath(identity.key().toString())))
                .script(request -> request.path().startsWith("api/v1/")
                        ? Answer.status(403).body("{\"detail\": \"The service was reached\"}")
                        : request.target().contains("list-type")
                                ? Answer.status(200).body("""
                                <ListBucketResult><IsTruncated>false</IsTruncated><Contents><Key>listed</Key>
                                <Size>1</Size><LastModified>2026-01-02T03:04:05Z</LastModified></Contents></ListBucketResult>""")
                                : Answer.usual());
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @Test
    void aUrlIsTrustedOnEitherSide() throws IOException {
        String sha256 = SampleFiles.write(folder, "up/a.txt", "a");

        Invocation.of(folder, "upload", folder.resolve("up"), server.url() + "/in", FLAG, ca)
                .exited(0);
        Invocation.of(folder, "copy", server.url() + "/in/a.txt", folder.resolve("down"), FLAG, ca)
                .exited(0);

        assertThat(server.stored("in/a.txt").sha256()).isEqualTo(sha256);
        assertThat(SampleFiles.in(folder.resolve("down"))).isEqualTo(Map.of("a.txt", sha256));
    }

    @Test
    void aBucketIsListedOnlyWithTheFlag() {
        var env = Map.of("AWS_ENDPOINT_URL", server.url(), "AWS_ACCESS_KEY_ID", "id", "AWS_SECRET_ACCESS_KEY", "key");

        assertThat(Invocation.with(folder, env, "", "ls", "s3://b").exited(2).err())
                .contains("is not trusted");
        assertThat(Invocation.with(folder, env, "", "ls", "s3://b", FLAG, ca)
                        .exited(0)
                        .out())
                .contains("listed");
    }

    @Test
    void aServiceIsTrustedToo() {
        assertThat(Invocation.of(folder, "ls", "a:", "--server", server.url(), FLAG, ca)
                        .exited(2)
                        .err())
                .contains("The service was reached");
        assertThat(Invocation.of(folder, "copy", "a:", "b:", "--server", server.url(), FLAG, ca)
                        .exited(2)
                        .err())
                .contains("The service was reached");
    }

    @Test
    void aFileThatIsNoCertificateOrThatNothingWouldUseIsRefused() throws IOException {
        SampleFiles.write(folder, "notes.txt", "no certificate");

        assertThat(Invocation.of(folder, "upload", folder, server.url(), FLAG, folder.resolve("notes.txt"))
                        .exited(2)
                        .err())
                .contains("notes.txt holds no certificate");
        assertThat(Invocation.of(folder, "ls", server.url(), FLAG, folder.resolve("gone.pem"))
                        .exited(2)
                        .err())
                .contains("gone.pem cannot be read");
        assertThat(Invocation.of(folder, "copy", folder, "partner:", FLAG, ca)
                        .exited(2)
                        .err())
                .contains("a named remote has 'ca-certificate'");
    }
}
