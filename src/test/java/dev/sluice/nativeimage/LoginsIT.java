package dev.sluice.nativeimage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.s3.ScriptedS3;
import dev.sluice.testing.OpenSsh;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways to log in whose libraries load classes by name, in the packaged program: the jar or the binary. */
class LoginsIT {
    private static final String ROLE = "arn:aws:iam::123456789012:role/uploader";

    @TempDir
    Path folder;

    @BeforeEach
    void writeAFile() throws IOException {
        SampleFiles.write(folder, "source/a.txt", "text");
    }

    @Test
    void aWebIdentityIsExchangedAtSts() throws IOException {
        SampleFiles.write(folder, "jwt", "the-jwt");

        assertThat(signatureWith(Map.of("AWS_ROLE_ARN", ROLE, "AWS_WEB_IDENTITY_TOKEN_FILE", folder + "/jwt")))
                .contains("Credential=of-AssumeRoleWithWebIdentity/");
    }

    @Test
    void aProfileAssumesARoleWithARenewedSsoLogin() throws Exception {
        SampleFiles.write(folder, ".aws/config", """
                [default]
                source_profile = person
                role_arn = %s
                [profile person]
                sso_session = company
                sso_account_id = 123456789012
                sso_role_name = Uploader
                [sso-session company]
                sso_region = eu-west-1
                sso_start_url = http://127.0.0.1/start
                """.formatted(ROLE));
        String session =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest("company".getBytes(UTF_8)));
        SampleFiles.write(folder, ".aws/sso/cache/" + session + ".json", """
                {"accessToken": "expired", "expiresAt": "2020-01-01T00:00:00Z", "refreshToken": "r",
                "clientId": "c", "clientSecret": "s", "registrationExpiresAt": "2999-01-01T00:00:00Z",
                "region": "eu-west-1", "startUrl": "http://127.0.0.1/start"}""");

        assertThat(signatureWith(Map.of())).contains("Credential=of-AssumeRole/");
    }

    @Test
    @Tag("servers")
    void eachTypeOfSshKeyLogsIn() throws IOException {
        try (var server = new OpenSsh("")) {
            var remotes = new StringBuilder("sluice:\n  remotes:\n");
            for (String type : List.of("ed25519", "ecdsa", "rsa")) {
                Path key = OpenSsh.makeKey(folder.resolve(type), "-t", type, "-N", "a phrase", "-a", "1");
                server.authorize(key);
                String settings =
                        server.settings(server.port()).replace(server.key().toString(), key.toString());
                remotes.append("    %s: {%s, passphrase: a phrase}\n".formatted(type, settings));
            }
            SampleFiles.write(folder, "sluice.yaml", remotes.toString());

            run(Map.of(), "check");
            run(Map.of(), "upload", "source", "rsa:");

            assertThat(server.root().resolve("a.txt")).hasContent("text");
        }
    }

    /** Uploads to a receiver that plays the store and all of AWS's services, and gives the upload's Authorization. */
    private String signatureWith(Map<String, String> variables) throws IOException {
        try (var aws = Receiver.start().script(LoginsIT::answer)) {
            var env = new HashMap<>(variables);
            env.putAll(Map.of("HOME", folder.toString(), "AWS_REGION", "eu-west-1", "AWS_ENDPOINT_URL", aws.url()));

            run(env, "upload", "source", "s3://bucket");

            return aws.stored("bucket/a.txt").request().header("Authorization");
        }
    }

    private void run(Map<String, String> env, String... arguments) throws IOException {
        try (var sluice = SluiceProcess.start(folder, env, arguments)) {
            assertThat(sluice.awaitExit()).as(sluice.log()).isZero();
        }
    }

    private static Answer answer(Receiver.Request request) {
        Instant later = Instant.now().plusSeconds(3600);
        String action = request.header("Authorization") == null ? "AssumeRoleWithWebIdentity" : "AssumeRole";
        return switch (request.path()) {
            case "" -> Answer.status(200).body("""
                    <Response><%1$sResult><Credentials>
                    <AccessKeyId>of-%1$s</AccessKeyId><SecretAccessKey>s</SecretAccessKey>
                    <SessionToken>t</SessionToken><Expiration>%2$s</Expiration>
                    </Credentials></%1$sResult></Response>""".formatted(action, later));
            case "token" -> Answer.status(200).body("{\"accessToken\": \"renewed\", \"expiresIn\": 3600}");
            case "federation/credentials" -> Answer.status(200).body("""
                    {"roleCredentials": {"accessKeyId": "of-sso", "secretAccessKey": "s", "sessionToken": "t",
                    "expiration": %d}}""".formatted(later.toEpochMilli()));
            default -> ScriptedS3.healthy(request);
        };
    }
}
