package dev.sluice.remote.wire;

import static dev.sluice.remote.Bench.delivered;
import static dev.sluice.remote.Bench.reasonOf;
import static dev.sluice.remote.Bench.sha256;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.app.settings.SettingsFile;
import dev.sluice.remote.Failure;
import dev.sluice.remote.OnReceiver;
import dev.sluice.remote.http.HttpSettings;
import dev.sluice.remote.settings.Endpoint;
import dev.sluice.testing.Receiver;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest extends OnReceiver {
    private static Path ca;
    private static Endpoint.Identity identity;

    @BeforeAll
    static void makeCertificates(@TempDir Path keys) throws Exception {
        var authority = new Authority(keys);
        ca = authority.certificate();
        identity = authority.issue("both-sides");
    }

    @Test
    void aPrivateAuthorityIsTrustedOnceItIsNamed() throws Exception {
        serve(ClientAuth.NONE, "TLSv1.3");
        connect(receiver.url(), Endpoint.Tls.DEFAULT);
        assertThat(reasonOf(bench.put("a"), Failure.Refused.class)).contains("is not trusted", "ca-certificate");
        assertThat(receiver.requests()).isEmpty();

        connect(receiver.url(), new Endpoint.Tls(Optional.of(ca), Optional.empty()));
        Path file = bench.file(1_000_000);
        assertThat(bench.put("a", file)).isEqualTo(delivered(file));
        assertThat(receiver.stored("a").sha256()).isEqualTo(sha256(file));
    }

    @Test
    void aTrustedCertificateForAnotherHostIsRefused() throws Exception {
        serve(ClientAuth.NONE, "TLSv1.3");
        connect("https://localhost:" + receiver.port(), new Endpoint.Tls(Optional.of(ca), Optional.empty()));

        assertThat(reasonOf(bench.put("a"), Failure.Refused.class)).contains("certificate", "matching localhost");
        assertThat(receiver.requests()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"TLSv1.2, 10", "TLSv1.3, 10", "TLSv1.3, 5000000"})
    void aServerThatWantsAClientCertificateHoldsTheRemoteUntilItGetsOne(String protocol, int size) throws Exception {
        serve(ClientAuth.REQUIRED, protocol);
        Path file = Files.write(folder.resolve("source"), new byte[size]);
        // The server's refusal races with the request, and must be understood whichever is first.
        for (int i = 0; i < 5; i++) {
            connect(receiver.url(), new Endpoint.Tls(Optional.of(ca), Optional.empty()));
            assertThat(reasonOf(bench.put("a", file), Failure.Refused.class)).contains("client-certificate");
        }

        connect(receiver.url(), new Endpoint.Tls(Optional.of(ca), Optional.of(identity)));
        assertThat(bench.put("a", file)).isEqualTo(delivered(file));
    }

    @Test
    void theSettingsFileNamesTheCertificatesAndTheMethod() throws Exception {
        serve(ClientAuth.REQUIRED, "TLSv1.3");
        Path settings = Files.writeString(folder.resolve("sluice.yaml"), """
                sluice:
                  remotes:
                    partner:
                      type: http
                      url: %s
                      method: post
                      ca-certificate: %s
                      client-certificate: %s
                      client-key: %s
                """.formatted(
                        receiver.url(), ca, identity.certificate(), identity.key()));
        open(SettingsFile.load(Optional.of(settings), Map.of(), Map.of())
                .remotes()
                .getFirst());
        Path file = bench.file(10);

        assertThat(bench.put("a", file)).isEqualTo(delivered(file));
        assertThat(receiver.stored("a").request().method()).isEqualTo("POST");
    }

    @Test
    void aRefusalInTheMiddleOfAnEncryptedBodyGivesItsRealStatus() throws Exception {
        serve(ClientAuth.NONE, "TLSv1.3");
        receiver.script(_ -> Receiver.Answer.early(413));
        connect(receiver.url(), new Endpoint.Tls(Optional.of(ca), Optional.empty()));
        Path file = bench.file(24 << 20);

        for (int i = 0; i < 5; i++) {
            assertThat(reasonOf(bench.put("a", file), Failure.Permanent.class)).contains("413");
        }
    }

    private void serve(ClientAuth clients, String protocol) {
        receiver.close();
        receiver = Receiver.start(new HttpServerOptions()
                .setPort(0)
                .setSsl(true)
                .setEnabledSecureTransportProtocols(Set.of(protocol))
                .setClientAuth(clients)
                .setTrustOptions(new PemTrustOptions().addCertPath(ca.toString()))
                .setKeyCertOptions(new PemKeyCertOptions()
                        .setCertPath(identity.certificate().toString())
                        .setKeyPath(identity.key().toString())));
    }

    private void connect(String url, Endpoint.Tls tls) {
        open(HttpSettings.of("p", Endpoint.of(url).withTls(tls), limit(1)));
    }
}
