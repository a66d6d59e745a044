package dev.sluice.app.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.remote.file.FileSettings;
import dev.sluice.remote.http.HttpSettings;
import dev.sluice.remote.s3.S3Settings;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.RemoteSettings;
import dev.sluice.remote.settings.Secret;
import dev.sluice.remote.webdav.WebDavSettings;
import dev.sluice.testing.TestLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsFileTest {
    private static final String FULL = """
            sluice:
              port: 9090
              token: ${SLUICE_TOKEN:}
              data-dir: state
              keep-finished: 7d
              lab: { enabled: no }
              pages: { timeout: 2s, reload: true }
              limits: { max-body-size: 1.5G, max-files-per-request: 5 }
              database:
                url: jdbc:postgresql://127.0.0.1:5432/sluice
                username: sluice
                password: ${PASSWORD}
              remotes:
                photos: { type: file, path: ../photos }
                partner:
                  type: http
                  url: https://partner.example/inbox
                  headers: { Authorization: "Bearer ${PASSWORD}" }
                  max-parallel: 10
                  max-requests-per-second: 0.5
                  max-bytes-per-second: 20M
                cloud: { type: WebDAV, url: "https://cloud.example/dav", username: ada, password: 007 }
                archive:
                  type: s3
                  bucket: backups
                  endpoint: http://127.0.0.1:9000
                  access-key: no
                  secret-key: ${PASSWORD}
                  storage-class: GLACIER_IR
            """;

    private static final String PASSWORD = "hunter2$$${x},\\y";

    @TempDir
    Path folder;

    @Test
    void withNoSettingsThereIsOneWritableFolder() {
        Settings settings = SettingsFile.load(Optional.empty(), Map.of(), Map.of("SLUICE_SERVER", "elsewhere"));

        Path data = Path.of("sluice-data").toAbsolutePath();
        assertThat(settings.host() + ":" + settings.port()).isEqualTo("127.0.0.1:8080");
        assertThat(settings.remotes())
                .containsExactly(new FileSettings("local", data.resolve("local"), true, RemoteLimits.DEFAULT));
        assertThat(settings.limits()).isEqualTo(Settings.Limits.DEFAULT);
    }

    @Test
    void everyTypeOfRemoteIsReadAndNoSecretIsShown() throws IOException {
        Settings settings = load(FULL, Map.of("PASSWORD", PASSWORD));

        assertThat(settings.token()).isEmpty();
        assertThat(settings.dataDir()).isEqualTo(folder.resolve("state"));
        assertThat(settings.pages().dir()).isEqualTo(folder.resolve("pages"));
        assertThat(settings.pagesTimeout()).isEqualTo(Duration.ofSeconds(2));
        assertThat(settings.pages().reload()).isTrue();
        assertThat(settings.labEnabled()).isFalse();
        assertThat(settings.keepFinished()).isEqualTo(Duration.ofDays(7));
        assertThat(settings.limits().maxBodySize()).isEqualTo(3L << 29);
        assertThat(settings.database().orElseThrow().password()).contains(new Secret(PASSWORD));
        assertThat(settings.remotes().get(0))
                .isEqualTo(new FileSettings("photos", folder.resolveSibling("photos"), false, RemoteLimits.DEFAULT));
        var partner = (HttpSettings) settings.remotes().get(1);
        assertThat(partner.limits()).isEqualTo(TestLimits.of(10, 10, 0.5, 20 << 20));
        assertThat(partner.endpoint().headers()).containsEntry("authorization", new Secret("Bearer " + PASSWORD));
        assertThat(((WebDavSettings) settings.remotes().get(2)).endpoint().headers())
                .containsEntry("Authorization", new Secret("Basic YWRhOjAwNw=="));
        var archive = (S3Settings) settings.remotes().get(3);
        assertThat(archive.address()).isEqualTo("http://127.0.0.1:9000/backups/");
        assertThat(archive.keys().orElseThrow().accessKey()).isEqualTo(new Secret("no"));
        assertThat(archive.endpoint().headers()).containsEntry("x-amz-storage-class", new Secret("GLACIER_IR"));
        assertThat(settings.toString()).doesNotContain("hunter2", "YWRh");
    }

    @Test
    void aFileSavedOnWindowsReadsTheSame() throws IOException {
        var env = Map.of("PASSWORD", PASSWORD);
        assertThat(load("\uFEFF" + FULL.replace("\n", "  \r\n\r\n"), env)).isEqualTo(load(FULL, env));
    }

    @Test
    void flagsBeatTheEnvironmentWhichBeatsTheFile() throws IOException {
        Optional<Path> file = Optional.of(Files.writeString(folder.resolve("s.yaml"), FULL));
        var env = Map.of(
                "PASSWORD", "x",
                "SLUICE_PORT", "1",
                "SLUICE_DATA_DIR", "here",
                "SLUICE_REMOTES_PARTNER_MAX_PARALLEL", "3");

        Settings settings = SettingsFile.load(file, Map.of("sluice.port", "2"), env);

        assertThat(settings.port()).isEqualTo(2);
        assertThat(settings.dataDir()).isEqualTo(Path.of("here").toAbsolutePath());
        assertThat(settings.remotes().get(1).limits().maxParallel()).isEqualTo(3);
    }

    @Test
    void theEnvironmentAloneCanConfigureAContainer() {
        var env = Map.of(
                "SLUICE_HOST", "0.0.0.0",
                "SLUICE_TOKEN", "sesame",
                "SLUICE_PORT", "tcp://10.0.0.1:80",
                "SLUICE_REMOTES_COLD_STORE_TYPE", "s3",
                "SLUICE_REMOTES_COLD_STORE_BUCKET", "cold",
                "SLUICE_REMOTES_COLD_STORE_REGION", "eu-west-1");

        Settings settings = SettingsFile.load(Optional.empty(), Map.of(), env);

        assertThat(settings.port()).isEqualTo(8080);
        assertThat(settings.remotes()).extracting(RemoteSettings::name).containsExactly("cold-store");
        assertThat(settings.remotes().getFirst().address()).isEqualTo("https://cold.s3.eu-west-1.amazonaws.com/");
    }

    @Test
    void theEnvironmentAddsHeadersAndGivesTheRegionOnAws() throws IOException {
        String file = """
                sluice:
                  remotes:
                    a: {type: http, url: "http://h", headers: {X-Team: red}}
                    aws: {type: s3, bucket: b, storage-class: glacier_ir, kms-key-id: k}
                    other: {type: s3, bucket: b, endpoint: "http://h"}
                """;
        var env = Map.of(
                "SLUICE_REMOTES_A_HEADERS_X_API_KEY", "sesame",
                "SLUICE_REMOTES_A_HEADERS_X_TEAM", "blue",
                "AWS_REGION", "eu-north-1");

        List<RemoteSettings> remotes = load(file, env).remotes();

        assertThat(((HttpSettings) remotes.get(0)).endpoint().headers())
                .containsOnly(Map.entry("x-api-key", new Secret("sesame")), Map.entry("X-Team", new Secret("blue")));
        assertThat(((S3Settings) remotes.get(1)).region()).isEqualTo("eu-north-1");
        assertThat(((S3Settings) remotes.get(1)).endpoint().headers())
                .containsEntry("x-amz-storage-class", new Secret("GLACIER_IR"))
                .containsEntry("x-amz-server-side-encryption", new Secret("aws:kms"));
        assertThat(((S3Settings) remotes.get(2)).region()).isEqualTo(S3Settings.DEFAULT_REGION);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            pa$$word$          | pa$$word$
            a$$b${ONE}$c       | a$$b1$c
            ${NONE:${ONE}}     | 1
            a\\${ONE}          | a${ONE}
            """)
    void onlyReferencesAreExpanded(String written, String meant) throws IOException {
        assertThat(load("sluice:\n  token: " + written, Map.of("ONE", "1")).token())
                .contains(new Secret(meant));
    }

    @Test
    void sectionsMayBeEmptyAndRemotesMayShareSettings() throws IOException {
        assertThat(load("# nothing\n", Map.of()).remotes()).hasSize(1);
        assertThat(load("sluice:\n  database:\n  remotes: {}\n", Map.of()).database())
                .isEmpty();
        String shared = "sluice:\n  remotes:\n    a: &a {type: file, path: x}\n    b: {<<: *a, path: y}";
        assertThat(load(shared, Map.of()).remotes().get(1).address()).endsWith("/y/");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            prot: 1                                                 | line 2: sluice.prot: unknown setting; did you mean sluice.port?
            dataDir: x                                              | did you mean sluice.data-dir?
            port: 80a                                               | sluice.port: '80a' is not a whole number from 0 to 65535
            host: 0.0.0.0                                           | needs a token
            token: ${NOT_SET}                                       | sluice.token: the environment variable NOT_SET is not set
            token: ${sluice.token}                                  | refers to itself
            token: *hunter2                                         | not valid YAML
            token: "hunter2                                         | not valid YAML
            token: @hunter2                                         | a value starts with a mark
            token:\u00a0hunter2                                     | line 2: has a no-break space
            pages: here                                             | sluice.pages: takes settings below it
            keep-finished: soon                                     | not a duration
            limits: {max-body-size: 1.000}                          | not a size
            database: {url: "postgres://a:hunter2@h/d"}             | jdbc:postgresql://
            database: {password: hunter2}                           | sluice.database.url: missing
            remotes: [a]                                            | takes no list
            remotes: {a: {type: file, path: x}, a: {type: file}}    | sluice.remotes.a is given twice
            remotes: {a.b: {type: file, path: x}}                   | a remote's name takes
            remotes: {a: {type: ftp}}                               | 'ftp' is not file, http, webdav, s3, sftp or azure
            remotes: {a: {path: x}}                                 | sluice.remotes.a.type: missing
            remotes: {a: {type: file, path: x, url: y}}             | sluice.remotes.a.url: unknown setting
            remotes: {a: {type: file, path: x, max-parallel: 0}}    | from 1 to 4096
            remotes: {a: {type: s3, buckett: b}}                    | did you mean sluice.remotes.a.bucket?
            remotes: {a: {type: s3, bucket: "s3://b"}}              | the bucket must be a name alone
            remotes: {a: {type: s3, bucket: b, secret-key: hunter2}}| sluice.remotes.a.access-key: missing
            remotes: {a: {type: s3, bucket: b, part-size: 1M}}      | from 5M to 5G
            remotes: {a: {type: webdav, url: "http://h", chunk-size: 1M}} | from 5M to 5G, or 0
            remotes: {a: {type: http, url: "http://a_b:hunter2/@h"}} | valid host and port
            remotes: {a: {type: s3, bucket: b, encryption: true}}   | must be AES256, aws:kms
            remotes: {a: {type: s3, bucket: b, encryption: aes256, kms-key-id: k}}      | goes with the encryption aws:kms
            remotes: {a: {type: http, url: "http://h", form-field: f, headers: {content-type: x}}} | leave that header out
            remotes: {a: {type: http, url: "h/?hunter2"}}           | must start with http://
            remotes: {a: {type: http, url: "http://a:hunter2%@h"}}  | not a valid URL
            remotes: {a: {type: http, url: "http://h", headers: {X: "hunter2\\nY: 1"}}} | one line of ASCII
            remotes: {a: {type: http, url: "http://h", ca-certificate: s.yaml}}         | holds no certificate
            remotes: {a: {type: http, url: "http://h", webhook-secret: whsec_hunter2!}} | Base64
            """)
    void aMistakeGetsOneLineThatNamesItAndNoSecret(String line, String message) {
        assertThatThrownBy(() -> load("sluice:\n  " + line + "\n", Map.of()))
                .isInstanceOf(SettingsException.class)
                .hasNoCause()
                .message()
                .contains("s.yaml", message)
                .doesNotContain("hunter2", "\n");
    }

    @Test
    void aNamedFileMustExistAndABadVariableIsNamed() {
        assertThatThrownBy(() -> SettingsFile.load(Optional.of(folder.resolve("none")), Map.of(), Map.of()))
                .hasMessageContaining("no such settings file");
        assertThatThrownBy(() -> SettingsFile.load(Optional.empty(), Map.of(), Map.of("SLUICE_PORT", "x")))
                .hasMessageStartingWith("SLUICE_PORT: ");
    }

    @Test
    void aHugeFileIsRefused() {
        assertThatThrownBy(() -> load("# padding\n".repeat(200_000), Map.of())).hasMessageContaining("over 1 MiB");
    }

    private Settings load(String yaml, Map<String, String> env) throws IOException {
        return SettingsFile.load(Optional.of(Files.writeString(folder.resolve("s.yaml"), yaml)), Map.of(), env);
    }
}
