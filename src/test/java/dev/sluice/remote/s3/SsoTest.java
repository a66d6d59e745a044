package dev.sluice.remote.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.OnReceiver;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SampleFiles;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The receiver plays the store, IAM Identity Center, and a container's role that must never be used. */
class SsoTest extends OnReceiver {
    private ChildJvm jvm;

    @BeforeEach
    void configure() throws Exception {
        SampleFiles.write(folder, ".aws/config", """
                [profile work]
                sso_session = company
                sso_account_id = 123456789012
                sso_role_name = Uploader
                region = eu-west-1

                [sso-session company]
                sso_region = eu-west-1
                sso_start_url = %s/start
                """.formatted(receiver.url()));
        SampleFiles.write(folder, "sluice.yaml", """
                sluice:
                  remotes:
                    store: { type: s3, bucket: bucket, endpoint: "%s" }
                """.formatted(receiver.url()));
        jvm = new ChildJvm(folder)
                .variable("AWS_PROFILE", "work")
                .variable("AWS_ENDPOINT_URL", receiver.url())
                .variable("AWS_CONTAINER_CREDENTIALS_FULL_URI", receiver.url() + "/container");
        Instant later = Instant.now().plusSeconds(3600).truncatedTo(ChronoUnit.SECONDS);
        receiver.script(request -> Answer.status(200)
                .body(
                        switch (request.path()) {
                            case "token" -> "{\"accessToken\": \"renewed\", \"expiresIn\": 3600}";
                            case "federation/credentials" -> """
                    {"roleCredentials": {"accessKeyId": "of-sso", "secretAccessKey": "s", "sessionToken": "t",
                    "expiration": %d}}""".formatted(later.toEpochMilli());
                            case "container" -> """
                    {"AccessKeyId": "of-the-task", "SecretAccessKey": "s", "Token": "t", "Expiration": "%s"}""".formatted(later);
                            default -> "<ListBucketResult/>";
                        }));
    }

    @Test
    void aLoginIsRenewedAndExchangedForTheRolesCredentials() throws Exception {
        String name =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest("company".getBytes(UTF_8)));
        SampleFiles.write(folder, ".aws/sso/cache/" + name + ".json", """
                {"accessToken": "expired", "expiresAt": "2020-01-01T00:00:00Z", "refreshToken": "r",
                "clientId": "c", "clientSecret": "s", "registrationExpiresAt": "2999-01-01T00:00:00Z",
                "region": "eu-west-1", "startUrl": "%s/start"}""".formatted(receiver.url()));

        jvm.sluice(0, "check");

        assertThat(receiver.requests())
                .extracting(Receiver.Request::path)
                .containsExactly("token", "federation/credentials", "bucket");
        assertThat(receiver.requests().get(1).header("x-amz-sso_bearer_token")).isEqualTo("renewed");
        assertThat(receiver.requests().getLast().header("Authorization")).contains("Credential=of-sso/");
    }

    @Test
    void withoutALoginNoOtherIdentityIsUsed() throws Exception {
        assertThat(jvm.sluice(2, "check")).contains("profile 'work'", "aws sso login");
        assertThat(receiver.requests()).isEmpty();
    }
}
