package dev.sluice.remote.http;

import static dev.sluice.remote.Bench.delivered;
import static dev.sluice.remote.Bench.reasonOf;
import static dev.sluice.remote.Bench.sha256;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.Bench;
import dev.sluice.remote.Failure;
import dev.sluice.remote.OnReceiver;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.LocalFile;
import dev.sluice.remote.settings.Endpoint;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.Secret;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpRemoteTest extends OnReceiver {
    private static final Secret WEBHOOK_SECRET = new Secret("whsec_c2x1aWNlLXRlc3Qta2V5LTAxMjM0NTY3");

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 65_536, 65_537, 262_144, 3_000_001})
    void aFileArrivesIntactInOnePutWithItsLength(int size) throws Exception {
        open(HttpSettings.Method.PUT, Optional.empty());
        Path file = bench.file(size);

        assertThat(bench.put("a/b.png", file)).isEqualTo(delivered(file));

        Receiver.Stored stored = receiver.stored("inbox/a/b.png");
        assertThat(stored.sha256()).isEqualTo(sha256(file));
        assertThat(stored.request().headers())
                .containsEntry("Content-Length", Integer.toString(size))
                .containsEntry("Content-Type", "image/png")
                .containsEntry("Idempotency-Key", "key-1")
                .containsEntry("X-Token", "open-sesame")
                .doesNotContainKey("Transfer-Encoding");
        assertThat(receiver.requests()).hasSize(1);
        assertThat(bench.progress).hasValue(size);
    }

    @Test
    void progressIsFirstToldWhenTheRequestHasItsSlot() throws Exception {
        open(HttpSettings.Method.PUT, Optional.empty());
        var told = new CopyOnWriteArrayList<Long>();
        var upload = bench.upload("a", new LocalFile(bench.file(10)), told::add);
        receiver.hold();
        bench.lane.setLimit(0);

        var call = Bench.Call.start(() -> bench.put(upload));
        Awaitility.await().until(() -> bench.lane.waiting() == 1);
        assertThat(told).isEmpty();
        bench.lane.setLimit(1);
        receiver.awaitOpen(1);
        assertThat(told).containsExactly(0L);
        receiver.release();

        assertThat(call.join()).isInstanceOf(Result.Ok.class);
        assertThat(told).containsExactly(0L, 10L);
    }

    @Test
    void everyNameArrivesAsItIs() throws Exception {
        open(HttpSettings.Method.PUT, Optional.empty());
        for (String name : Bench.HARD_NAMES) {
            Path file = bench.file(10);
            assertThat(bench.put(name, file)).isEqualTo(delivered(file));
            assertThat(receiver.stored("inbox/" + name).sha256()).isEqualTo(sha256(file));
        }
        assertThat(receiver.stored()).hasSameSizeAs(Bench.HARD_NAMES);
    }

    @Test
    void aPostCarriesThePlainBody() throws Exception {
        open(HttpSettings.Method.POST, Optional.empty());
        Path file = bench.file(10);

        assertThat(bench.put("a", file)).isEqualTo(delivered(file));
        assertThat(receiver.stored("inbox/a").request().method()).isEqualTo("POST");
        assertThat(receiver.stored("inbox/a").sha256()).isEqualTo(sha256(file));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5, 100_000})
    void aFormGoesToTheUrlItselfAndNamesTheFile(int size) throws Exception {
        open(HttpSettings.Method.POST, Optional.of("doc"));
        Path file = Files.writeString(folder.resolve("text"), "x".repeat(size));

        assertThat(bench.put("a/\"b\"\r\n.png", file)).isEqualTo(delivered(file));

        Receiver.Stored form = receiver.stored("inbox");
        String boundary = form.contentType().replace("multipart/form-data; boundary=", "");
        assertThat(form.text())
                .isEqualTo("--" + boundary + "\r\nContent-Disposition: form-data; name=\"doc\";"
                        + " filename=\"a/%22b%22%0D%0A.png\"\r\nContent-Type: image/png\r\n\r\n" + "x".repeat(size)
                        + "\r\n--" + boundary + "--\r\n");
        assertThat(bench.progress).hasValue(size);
    }

    @Test
    void theUrlsLoginAndQueryGoWithEachRequestAndNowhereElse() throws Exception {
        var settings = HttpSettings.of(
                "p",
                Endpoint.of(receiver.url().replace("//", "//ada:p%40ss+word@") + "/in?sig=topsecret"),
                RemoteLimits.DEFAULT);
        bench = new Bench(settings, folder);
        receiver.script(request -> Answer.status(400)
                .header("Content-Type", "text/plain")
                .body("bad\n\u001b[31m" + request.target() + " " + request.header("Authorization")));

        String reason = reasonOf(bench.put("a"), Failure.Permanent.class);

        Receiver.Request request = receiver.requests().getFirst();
        assertThat(request.target()).isEqualTo("/in/a?sig=topsecret");
        assertThat(request.header("Authorization")).isEqualTo("Basic YWRhOnBAc3Mrd29yZA==");
        assertThat(reason).isEqualTo("HTTP 400 Bad Request: bad [31m/in/a?*** ***");
        assertThat(settings + settings.address()).doesNotContain("topsecret", "word", "YWRh");
    }

    @Test
    void existsAndCheckStoreNothing() throws Exception {
        open(HttpSettings.Method.PUT, Optional.empty());
        assertThat(bench.stat().exists("a", bench.lane)).isEqualTo(new Result.Ok<>(false));
        assertThat(bench.remote.check(bench.lane)).isInstanceOf(Result.Ok.class);
        assertThat(receiver.stored()).isEmpty();

        bench.put("a");
        assertThat(bench.stat().exists("a", bench.lane)).isEqualTo(new Result.Ok<>(true));

        receiver.script(_ -> Answer.status(401));
        assertThat(reasonOf(bench.remote.check(bench.lane), Failure.Refused.class))
                .contains("401");
    }

    @Test
    void aWebhookIsSignedOverItsIdTimeAndBody() throws Exception {
        open(HttpSettings.Method.PUT, Optional.empty());
        byte[] json = "{\"id\":1}".getBytes(UTF_8);

        assertThat(((Capability.Webhooks) bench.remote).post("done", "evt_1", json, bench.lane))
                .isEqualTo(new Result.Ok<>(201));

        Receiver.Request request = receiver.stored("inbox/done").request();
        long timestamp = Long.parseLong(request.header("webhook-timestamp"));
        assertThat(request.headers())
                .containsEntry("webhook-id", "evt_1")
                .containsEntry("webhook-signature", new WebhookKey(WEBHOOK_SECRET).sign("evt_1", timestamp, json));
    }

    /** The example that the Standard Webhooks reference libraries are checked with. */
    @Test
    void theSignatureIsThatOfStandardWebhooks() {
        var key = new WebhookKey(new Secret("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"));

        assertThat(key.sign("msg_p5jXN8AQM9LWM0D4loKWxJek", 1_614_265_330, "{\"test\": 2432232314}".getBytes(UTF_8)))
                .isEqualTo("v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
    }

    @Test
    void aGetGivesAnyAnswerButTroubleAndOneThatIsTooLong() throws Exception {
        open(HttpSettings.Method.PUT, Optional.empty());
        var reads = (Capability.Query) bench.remote;
        receiver.script(request -> Answer.status(Integer.parseInt(request.path().substring("inbox/".length())))
                .body("12345"));

        Capability.Query.Answer found = reads.get(new Capability.Query.Get("200?q=a%20b", 5), bench.lane)
                .orThrow();
        assertThat(found.body()).asString(UTF_8).isEqualTo("12345");
        assertThat(receiver.requests().getFirst().target()).isEqualTo("/inbox/200?q=a%20b");
        assertThat(reads.get(new Capability.Query.Get("404", 5), bench.lane)
                        .orThrow()
                        .status())
                .isEqualTo(404);
        assertThat(reasonOf(reads.get(new Capability.Query.Get("200", 4), bench.lane), Failure.Permanent.class))
                .contains("longer than 4 bytes");
        reasonOf(reads.get(new Capability.Query.Get("429", 5), bench.lane), Failure.Busy.class);
        reasonOf(reads.get(new Capability.Query.Get("200 HTTP/1.1\r\n", 5), bench.lane), Failure.Permanent.class);
    }

    private void open(HttpSettings.Method method, Optional<String> formField) {
        Endpoint endpoint = Endpoint.of(receiver.url() + "/inbox").withHeader("X-Token", "open-sesame");
        bench = new Bench(
                new HttpSettings(
                        "p",
                        endpoint,
                        method,
                        formField.map(field -> new Form(field, Map.of())),
                        ReplyRules.USUAL,
                        Optional.of(WEBHOOK_SECRET),
                        Set.of(),
                        RemoteLimits.DEFAULT),
                folder);
    }
}
