package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.s3.ScriptedS3;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.ServerProcess;
import dev.sluice.testing.SettingsText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckTest {
    @TempDir
    Path folder;

    private final Receiver receiver = Receiver.start();

    @AfterEach
    void stop() {
        receiver.close();
    }

    @Test
    void everyMistakeIsListedInTheOrderOfTheFile() throws IOException {
        Path file = SettingsText.write(folder, """
                prot: 1
                token: ${NOT_SET}
                host: 0.0.0.0
                remotes:
                  a:
                    type: http
                    url: partner.example
                    max-parallel: 0
                    method: GET
                    colour: red
                  b: { type: ftp, host: h }
                  c: { type: s3, buckett: b, part-size: 1 }
                  d: { type: file, path: x, path: y }
                keep-finished: soon""");

        assertThat(Invocation.of(folder, "check", "--config", file)
                        .exited(2)
                        .err()
                        .lines())
                .extracting(line -> line.replaceAll(".*?, line (\\d+): sluice\\.([\\w.-]+).*", "$1 $2"))
                .containsExactly(
                        "2 prot",
                        "3 token",
                        "8 remotes.a.url",
                        "9 remotes.a.max-parallel",
                        "10 remotes.a.method",
                        "11 remotes.a.colour",
                        "12 remotes.b.type",
                        "13 remotes.c.buckett",
                        "13 remotes.c.part-size",
                        "14 remotes.d.path",
                        "15 keep-finished");
        assertThat(Invocation.of(folder, "ls", "a:", "--config", file).exited(2).err())
                .hasLineCount(1)
                .contains("sluice.prot", "and 10 more; 'sluice check' lists all");
    }

    @ParameterizedTest
    @CsvSource({
        "405, 405, unverified",
        "200, 200, unverified",
        "403, 401, unverified",
        "302, 302, unverified",
        "405, 401, ok",
        "200, 403, ok"
    })
    void credentialsAreVerifiedOnlyIfAStrangerIsRefused(int forUs, int forStranger, String result) throws IOException {
        receiver.script(request -> Answer.status(request.header("Authorization") == null ? forStranger : forUs));

        String out = check("type: http, url: '%s', headers: {Authorization: Bearer token}".formatted(receiver.url()))
                .exited(0)
                .out();

        assertThat(out).containsPattern("a +http +" + result + " ").contains("the permission to write is not verified");
        assertThat(out.contains("could not verify the credentials")).isEqualTo(result.equals("unverified"));
    }

    @Test
    void theStepThatFailsIsNamedWithWhatToSet() throws IOException {
        String closed = "http://127.0.0.1:" + ServerProcess.freePort();
        String s3 = "type: s3, bucket: b, access-key: k, secret-key: s, endpoint: '%s'".formatted(receiver.url());
        String dav = "type: webdav, url: '%s'".formatted(receiver.url());

        assertThat(check("type: http, url: '%s'".formatted(closed)).exited(75).out())
                .contains("'connection' fails");
        assertThat(check(s3 + ", proxy: '%s'".formatted(closed)).exited(75).out())
                .contains("'proxy' fails", "Set proxy");
        assertThat(check(dav.replace("http:", "https:")).out()).contains("'TLS' fails", "ca-certificate");
        assertThat(check(dav + ", oauth2: {token-url: '%s', client-id: a, client-secret: b}".formatted(closed))
                        .exited(75)
                        .out())
                .contains("'login' fails", "oauth2");
        receiver.script(_ -> Answer.status(401));
        assertThat(check(dav).exited(2).out()).contains("'login' fails", "username and password");
        receiver.script(_ -> ScriptedS3.error(403, "SignatureDoesNotMatch"));
        assertThat(check(s3).exited(2).out()).contains("'login' fails");
        assertThat(check(dav).exited(2).out()).contains("'permission' fails");
        receiver.script(_ -> ScriptedS3.error(403, "AccessDenied"));
        assertThat(check(s3).exited(0).out()).contains("unverified", "could not verify the permission");
    }

    @Test
    void aHostThatIsNotKnownFailsAtItsName() throws Exception {
        SettingsText.write(folder, """
                remotes:
                  a: { type: http, url: "http://partner.invalid" }
                  b: { type: http, url: "https://partner.invalid", proxy: "http://proxy.invalid:3128" }
                  c: { type: sftp, host: bank.invalid, username: ada, password: x }""");

        assertThat(new ChildJvm(folder).sluice(75, "check"))
                .contains("a: the step 'name' fails", "b: the step 'proxy' fails", "the proxy proxy.invalid:3128")
                .containsPattern("c +sftp +failed +name: bank.invalid is not known; check 'host'");
    }

    /** The receiver plays the proxy, for a server that is not there. */
    @Test
    void aUrlTakesItsProxyFromTheFlagTheVariableOrANamedFile() throws IOException {
        SampleFiles.write(folder, "source/a", "text");
        String url = "http://127.0.0.1:" + ServerProcess.freePort();
        Path file = SettingsText.write(folder, "proxy: " + receiver.url());
        Path source = folder.resolve("source");

        Invocation.of(folder, "upload", source, url + "/1", "--proxy", receiver.url())
                .exited(0);
        Invocation.with(
                        folder,
                        Map.of("SLUICE_PROXY", "env", "HTTP_PROXY", receiver.url()),
                        "",
                        "upload",
                        source,
                        url + "/2")
                .exited(0);
        Invocation.of(folder, "upload", source, url + "/3", "--config", file).exited(0);

        assertThat(receiver.requests())
                .extracting(Receiver.Request::target)
                .containsExactly(url + "/1/a", url + "/2/a", url + "/3/a");
    }

    @Test
    void aProxyThatCouldNotApplyIsRefused() {
        String service = receiver.url();
        assertThat(Invocation.of(folder, "copy", folder, "a:", "--server", service, "--proxy", "env")
                        .exited(2)
                        .err())
                .contains("--proxy does not go with --server");
        assertThat(Invocation.of(folder, "ls", "a:", "--server", service, "--proxy", "env")
                        .exited(2)
                        .err())
                .contains("--proxy does not go with --server");
        assertThat(receiver.requests()).isEmpty();
    }

    private Invocation check(String keys) throws IOException {
        return Invocation.of(folder, "check", "--config", SettingsText.write(folder, "remotes: {a: {" + keys + "}}"));
    }

    @Test
    void eachScheduleThatStartUpWouldRefuseIsListed() throws IOException {
        Files.createDirectories(folder.resolve("files/in"));
        Path file = SettingsText.write(folder, """
                remotes:
                  files: { type: file, path: files, allow: [read, write, delete] }
                schedules:
                  nested: { every: 1h, mode: sync, from: "files:", to: "files:in" }
                  unmounted: { every: 1h, from: "files:later", to: "files:out" }
                  told: { every: 1h, from: "files:in", to: "files:out", notify: "files:done" }""");

        assertThat(Invocation.of(folder, "check", "--config", file)
                        .exited(2)
                        .err()
                        .lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("sluice.schedules.nested", "overlap"),
                        line -> assertThat(line).contains("sluice.schedules.told", "must be on an http remote"));
        assertThat(folder.resolve("sluice-data")).doesNotExist();
    }
}
