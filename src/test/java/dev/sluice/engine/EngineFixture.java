package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.RunningEngine;
import dev.sluice.testing.SampleFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An engine with a source folder {@code src}, an output folder {@code out} and an HTTP remote {@code partner}. */
abstract class EngineFixture {
    @TempDir
    Path folder;

    Path source;
    Receiver receiver;
    RunningEngine sluice;

    @BeforeEach
    void startReceiver() throws IOException {
        source = Files.createDirectory(folder.resolve("src"));
        receiver = Receiver.start();
    }

    @AfterEach
    void stop() {
        if (sluice != null) {
            sluice.close();
        }
        receiver.close();
    }

    /** Starts the engine, or starts it again, with these further settings of the partner. */
    void start(String partner) throws IOException {
        open("", partner).engine().start();
    }

    RunningEngine open(String settings, String partner) throws IOException {
        if (sluice != null) {
            sluice.close();
        }
        sluice = RunningEngine.open(
                folder, """
                %s
                remotes:
                  src: {type: file, path: src, writable: true}
                  out: {type: file, path: out, writable: true}
                  hooks: {type: http, url: "%s/hooks"}
                  partner: {type: http, url: "%s", %s}
                """.formatted(database() + settings, receiver.url(), receiver.url(), partner));
        return sluice;
    }

    /** The settings that choose the database. */
    String database() {
        return "";
    }

    Set<String> spooled() throws IOException {
        return SampleFiles.in(folder.resolve("sluice-data/spool")).keySet();
    }

    void awaitEmptySpool() {
        Awaitility.await().ignoreExceptions().until(this::spooled, Set::isEmpty);
    }

    static void assertRejected(Code code, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        Rejection.class,
                        rejection -> assertThat(rejection.code()).isEqualTo(code));
    }
}
