package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.OpenSsh;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SettingsText;
import dev.sluice.testing.WebDavServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A folder is sent to a server that serves that very folder, and that empties a file when it starts to write it. */
@Tag("servers")
class OntoItselfTest {
    private static WebDavServer dav;
    private static OpenSsh sshd;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path served) throws IOException {
        dav = WebDavServer.start(served);
        sshd = new OpenSsh("");
    }

    @AfterAll
    static void stop() {
        dav.close();
        sshd.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"webdav", "sftp"})
    void aCopySendsNothingAndAnUploadFailsWithEveryFileIntact(String remote) throws IOException {
        Map<String, String> files = makeFiles();
        sluice("upload", folder.resolve("made"), remote + ":self").exited(0);
        Path served = served(remote).resolve("self");

        assertThat(sluice("copy", served, remote + ":self").exited(0).err()).contains("4 unchanged");
        Invocation upload = sluice("upload", served, remote + ":self");

        assertThat(SampleFiles.in(served)).isEqualTo(files);
        assertThat(upload.exited(1).err()).contains("one place under two names", "4 failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"webdav", "sftp"})
    void aDestinationThatOnlyLooksTheSameGetsEveryFileAgain(String remote) throws IOException {
        Map<String, String> files = makeFiles();
        sluice("upload", folder.resolve("made"), remote + ":twin").exited(0);
        Path served = served(remote).resolve("twin");
        for (String key : files.keySet()) {
            Path file = served.resolve(key);
            var time = Files.getLastModifiedTime(file);
            Files.setLastModifiedTime(Files.write(file, new byte[(int) Files.size(file)]), time);
        }

        sluice("upload", folder.resolve("made"), remote + ":twin").exited(0);

        assertThat(SampleFiles.in(served)).isEqualTo(files);
    }

    /** They are too large to be read before their requests start. */
    private Map<String, String> makeFiles() throws IOException {
        for (String key : List.of("a", "b", "c", "in/d")) {
            SampleFiles.write(folder.resolve("made"), key, key.repeat(6 << 20));
        }
        return SampleFiles.in(folder.resolve("made"));
    }

    private static Path served(String remote) {
        return remote.equals("sftp") ? sshd.root() : dav.root();
    }

    private Invocation sluice(String command, Path from, String to) throws IOException {
        Path settings = SettingsText.write(folder, """
                remotes:
                  webdav: {type: webdav, url: "%s", username: %s, password: %s, max-attempts: 2}
                  sftp: {%s, temporary-names: false, max-attempts: 2}""".formatted(
                        dav.url(), WebDavServer.USERNAME, WebDavServer.PASSWORD, sshd.settings(sshd.port())));
        return Invocation.of(folder, command, from, to, "--config", settings);
    }
}
