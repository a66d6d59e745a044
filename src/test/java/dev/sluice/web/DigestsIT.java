package dev.sluice.web;

import static dev.sluice.web.Caller.JOBS;
import static dev.sluice.web.Caller.REMOTES;
import static dev.sluice.web.Caller.file;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.job.Code;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import dev.sluice.web.Caller.Reply;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bodies with stated digests. Every job is paused, so the spool shows all that was kept. */
class DigestsIT {
    private static final String TEXT = "hello";
    private static final String FORM = "multipart/form-data; boundary=b";

    @TempDir
    static Path folder;

    private static SluiceProcess service;
    private static Caller caller;

    private String job;
    private double before;

    @BeforeAll
    static void serve() throws IOException {
        SampleFiles.write(folder, "local/source", TEXT);
        service = SluiceProcess.serve(folder, "remotes: { local: { type: file, path: local, writable: true } }");
        caller = Caller.of(service.url());
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @BeforeEach
    void openAJob() {
        job = caller.open("local:in");
        caller.call("POST", job + "/pause").expect(200);
        before = spooledBytes();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Content-MD5    | MD5     | %s
            Content-Digest | SHA-256 | sha-256=:%s:
            Content-Digest | SHA-512 | future=:AAAA:;a="x,y", sha-512=:%s:;b
            Content-Digest | MD5     | md5=:%s:
            Repr-Digest    | SHA-256 | sha-256=:%s:
            Digest         | SHA-256 | UNIXsum=30637, SHA-256=%s
            Digest         | SHA-1   | sha=%s
            """)
    void aBodyIsKeptOnlyIfItHasItsDigest(String header, String algorithm, String pattern) throws Exception {
        Caller stating = caller.with(header, pattern.formatted(digest(algorithm, TEXT)));
        var chunked = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream("hellO".getBytes(UTF_8)));

        assertMismatch(stating.put(file(job, "a"), "hellO"), header);
        assertMismatch(stating.put(file(job, "a"), ""), header);
        assertMismatch(stating.send("PUT", file(job, "a"), chunked), header);
        assertMismatch(stating.put(REMOTES + "/local/files/alone", "hellO"), header);

        assertThat(stating.put(file(job, "a"), TEXT).job().files().total()).isEqualTo(1);
    }

    @Test
    void everyStatedDigestMustMatch() throws Exception {
        Caller stating = caller.with("Content-Digest", "sha-256=:%s:".formatted(digest("SHA-256", TEXT)))
                .with("Content-Digest", "sha-512=:%s:".formatted(digest("SHA-512", "other")));

        assertMismatch(stating.put(file(job, "a"), TEXT), "SHA-512");
    }

    @Test
    void anUnknownAlgorithmIsIgnored() {
        caller.with("Content-Digest", "future=:AAAA:").put(file(job, "a"), TEXT).expect(202);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Content-MD5    | 5d41402abc4b2a76b9719d911017c592 | in base64
            Content-MD5    | !                                | in base64
            Content-Digest | sha-256=:AAAA:                   | 32 bytes
            Content-Digest | sha-256=AAAA                     | sha-256=:BASE64:
            Content-Digest | SHA-256=:AAAA:                   | small letters
            Repr-Digest    | future=:AAAA:,                   | sha-256=:BASE64:
            Digest         | AAAA                             | SHA-256=BASE64
            """)
    void aMalformedHeaderIsExplained(String header, String value, String hint) throws IOException {
        assertThat(caller.with(header, value).put(file(job, "a"), TEXT).problem(Code.INVALID_REQUEST))
                .contains(header, hint);
        assertThat(spooledBytes()).isLessThanOrEqualTo(before);
    }

    @Test
    void aFormIsHeldToItsOwnDigestAndEachPartToThePartsOwn() throws Exception {
        String others = part("a", "", "x").repeat(20);
        String stated = "content-md5: " + digest("MD5", TEXT) + "\r\n";
        String good = others + part("b", stated, TEXT) + "--b--";
        Caller form = caller.with("Content-Type", FORM);

        assertMismatch(post(form, job + "/files", others + part("b", stated, "hellO") + "--b--"), "file 'b'");
        assertMismatch(post(form.with("Content-MD5", digest("MD5", TEXT)), job + "/files", good), "The body");

        assertThat(post(form.with("Content-MD5", digest("MD5", good)), job + "/files", good)
                        .job()
                        .files()
                        .total())
                .isEqualTo(2);
    }

    @Test
    void jsonIsHeldToItsDigestOnEveryRoute() throws Exception {
        record Call(String method, String path, String json) {}
        for (Call call : List.of(
                new Call("POST", JOBS, "{\"to\": \"local:\"}"),
                new Call("PATCH", job, "{\"weight\": 2}"),
                new Call("PATCH", REMOTES + "/local", "{}"),
                new Call("POST", "/api/v1/lab/routines", "{}"),
                new Call("POST", job + "/pause", "{}"),
                new Call("POST", job + "/files", "[{\"from\": \"local:source\"}]"))) {
            Caller stating = caller.with("Content-MD5", digest("MD5", call.json));

            assertMismatch(stating.json(call.method, call.path, call.json + " "), "Content-MD5");
            assertThat(stating.json(call.method, call.path, call.json).status()).isBetween(200, 202);
        }
    }

    private void assertMismatch(Reply reply, String named) throws IOException {
        assertThat(reply.expect(400).body()).contains("digest-mismatch", named);
        assertThat(caller.get(job).job().files().total()).isZero();
        assertThat(spooledBytes()).isLessThanOrEqualTo(before);
    }

    private static Reply post(Caller from, String path, String body) {
        return from.send("POST", path, BodyPublishers.ofString(body));
    }

    private static String part(String key, String headers, String content) {
        return "--b\r\nContent-Disposition: form-data; filename=%s\r\n%s\r\n%s\r\n".formatted(key, headers, content);
    }

    private static double spooledBytes() {
        return caller.with("Accept", "text/plain")
                .get("/q/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith("sluice_spool_bytes "))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.indexOf(' '))))
                .findFirst()
                .orElseThrow();
    }

    private static String digest(String algorithm, String text) throws NoSuchAlgorithmException {
        return Base64.getEncoder()
                .encodeToString(MessageDigest.getInstance(algorithm).digest(text.getBytes(UTF_8)));
    }
}
