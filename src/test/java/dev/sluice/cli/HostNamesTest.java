package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.s3.ScriptedS3;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SampleFiles;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Each name is known only to the JVM's hosts file, and the first of its two addresses refuses connections. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "Elsewhere loopback is a single address")
class HostNamesTest {
    @TempDir
    Path folder;

    private final Receiver receiver = Receiver.start();
    private final Socket notListening = new Socket();
    private final String authority = "my_store:" + receiver.port();
    private ChildJvm jvm;

    @BeforeEach
    void nameTheReceiver() throws Exception {
        notListening.bind(new InetSocketAddress("127.0.0.2", receiver.port()));
        jvm = new ChildJvm(folder).hosts("127.0.0.2 my_store bucket.my_store", "127.0.0.1 my_store bucket.my_store");
    }

    @AfterEach
    void stop() throws Exception {
        notListening.close();
        receiver.close();
    }

    @Test
    void anUploadReachesAHostWithAnUnderscoreAlsoThroughARedirect() throws Exception {
        SampleFiles.write(folder, "source/a", "one");
        receiver.script(request -> request.path().equals("a")
                ? Answer.status(307).header("Location", "http://" + authority + "/moved")
                : Answer.usual());

        jvm.sluice(0, "upload", "source", "http://ada:p%40ss@" + authority);

        assertThat(receiver.stored("moved").text()).isEqualTo("one");
        assertThat(receiver.stored("moved").request().headers())
                .containsEntry("Host", authority)
                .containsEntry("Authorization", "Basic YWRhOnBAc3M=");
    }

    @Test
    void aStoreIsReachedByPathAndByVirtualHost() throws Exception {
        SampleFiles.write(folder, "sluice.yaml", """
                sluice:
                  remotes:
                    path: &s3 { type: s3, bucket: bucket, endpoint: "http://%s", access-key: a, secret-key: b }
                    virtual: { <<: *s3, addressing-style: virtual }
                """.formatted(authority));
        receiver.script(_ -> ScriptedS3.error(403, "AccessDenied"));

        jvm.sluice(0, "check");

        assertThat(receiver.requests())
                .extracting(request -> request.header("Host") + "/" + request.path())
                .containsExactlyInAnyOrder(authority + "/bucket", "bucket." + authority + "/");
    }

    @Test
    void theCommandsReachAServiceAtSuchAHost() throws Exception {
        receiver.script(_ -> Answer.status(200).body("{\"items\": []}"));

        jvm.variable("SLUICE_TOKEN", "sesame").sluice(0, "jobs", "--server", authority);

        assertThat(receiver.requests()).singleElement().satisfies(request -> {
            assertThat(request.path()).isEqualTo("api/v1/jobs");
            assertThat(request.headers())
                    .containsEntry("Host", authority)
                    .containsEntry("Authorization", "Bearer sesame");
        });
    }
}
