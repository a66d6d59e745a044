package dev.sluice.remote.s3;

import static dev.sluice.remote.Bench.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.remote.Failure;
import dev.sluice.remote.OnReceiver;
import dev.sluice.testing.Receiver.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The receiver plays the store and every service that gives out credentials. The SDK is steered by system properties. */
class DefaultChainTest extends OnReceiver {
    private static final String ROLE = "arn:aws:iam::123456789012:role/uploader";

    /** The SDK posts to the root of its endpoint, whatever path that has. */
    private static final String STS = "";

    private final List<String> properties = new ArrayList<>();

    @BeforeEach
    void keepTheSdkOnLoopback() {
        assumeTrue(
                System.getenv().keySet().stream()
                        .noneMatch(name -> name.matches("AWS_(ACCESS_KEY_ID|PROFILE|ROLE_ARN|CONTAINER_.*)")),
                "The developer's own AWS variables would come first");
        set("aws.disableEc2Metadata", "true");
        set("aws.region", "eu-west-1");
        set("aws.endpointUrl", receiver.url());
        set("aws.endpointUrlSts", receiver.url());
        set("http.nonProxyHosts", "127.0.0.1");
        set("aws.configFile", folder.resolve("config").toString());
        set("aws.sharedCredentialsFile", folder.resolve("credentials").toString());
        receiver.script(request -> switch (request.path().split("/", 2)[0]) {
            case STS ->
                Answer.status(200).body("""
                    <Response><AssumeRoleResult><Credentials>
                    <AccessKeyId>of-the-role</AccessKeyId><SecretAccessKey>s</SecretAccessKey>
                    <SessionToken>role-token</SessionToken><Expiration>%s</Expiration>
                    </Credentials></AssumeRoleResult></Response>""".formatted(Instant.now().plusSeconds(3600)).replace(
                        "AssumeRole",
                        request.header("Authorization") == null ? "AssumeRoleWithWebIdentity" : "AssumeRole"));
            case "container" -> Answer.status(200).body(json("of-the-task-" + request.attempt(), "Token"));
            default ->
                request.header("Authorization").contains("=stale/")
                        ? ScriptedS3.error(400, "ExpiredToken")
                        : ScriptedS3.healthy(request);
        });
        open(ScriptedS3.settings(receiver, Optional.empty(), 1));
    }

    @AfterEach
    void clearProperties() {
        properties.forEach(System::clearProperty);
    }

    @Test
    void withoutCredentialsTheRemoteWaitsUntilThereAreSome() throws Exception {
        assertThat(reasonOf(bench.put("a"), Failure.Refused.class)).contains("found no AWS credentials");
        assertThat(receiver.requests()).isEmpty();

        writeProfile("default", "at-last");

        assertThat(keyOfNextPut()).isEqualTo("at-last");
    }

    @Test
    void aProfileIsReadAgainWhenItsTokenHasExpired() throws Exception {
        writeProfile("default", "stale");
        reasonOf(bench.put("a"), Failure.Refused.class);

        writeProfile("default", "renewed");

        assertThat(keyOfNextPut()).isEqualTo("renewed");
    }

    @Test
    void aWebIdentityIsExchangedForTheRolesCredentialsOnce() throws Exception {
        set("aws.roleArn", ROLE);
        set(
                "aws.webIdentityTokenFile",
                Files.writeString(folder.resolve("jwt"), "the-jwt").toString());

        assertThat(List.of(keyOfNextPut(), keyOfNextPut())).containsOnly("of-the-role");

        assertThat(requests("PUT").getLast().header("x-amz-security-token")).isEqualTo("role-token");
        assertThat(requests("POST")).hasSize(1);
        assertThat(receiver.arrivals().getFirst().text()).contains("WebIdentityToken=the-jwt");
    }

    @Test
    void aProfileMayAssumeARole() throws Exception {
        writeProfile("person", "of-the-person");
        Files.writeString(folder.resolve("config"), "[default]\nsource_profile = person\nrole_arn = " + ROLE);

        assertThat(keyOfNextPut()).isEqualTo("of-the-role");
    }

    @Test
    void aProfileMayNameAProgram() throws Exception {
        Path answer = Files.writeString(folder.resolve("answer"), json("of-the-program", "SessionToken"));
        Files.writeString(folder.resolve("config"), "[default]\ncredential_process = cat " + answer);

        assertThat(keyOfNextPut()).isEqualTo("of-the-program");
    }

    @Test
    void aContainersCredentialsAreRenewedBeforeTheyExpire() throws Exception {
        set("aws.containerCredentialsFullUri", receiver.url() + "/container");

        assertThat(keyOfNextPut()).isEqualTo("of-the-task-1");
        assertThat(keyOfNextPut()).isEqualTo("of-the-task-2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            default | credential_process = echo hunter2 is no JSON | credential_process
            default | aws_access_key_id = hunter2                  | aws_secret_access_key
            default | role_arn = arn:aws:iam::123456789012:role/a  | profile 'default'
            default | sso_account_id = 123456789012                | sso_role_name
            default | hunter2 is no property                       | line 2
            missing | region = eu-west-1                           | no profile 'missing'
            """)
    void aProfileThatFailsIsNotPassedOver(String profile, String line, String reason) throws Exception {
        set("aws.containerCredentialsFullUri", receiver.url() + "/container");
        set("aws.profile", profile);
        Files.writeString(folder.resolve("config"), "[default]\n" + line);

        assertThat(reasonOf(bench.put("a"), Failure.Refused.class))
                .contains(reason)
                .doesNotContain("hunter2");
        assertThat(receiver.requests()).isEmpty();
    }

    @Test
    void halfAPairOfKeysIsNotPassedOver() throws Exception {
        writeProfile("default", "another");
        set("aws.accessKeyId", "alone");

        assertThat(reasonOf(bench.put("a"), Failure.Refused.class)).contains("aws.secretAccessKey");
        assertThat(receiver.requests()).isEmpty();
    }

    @Test
    void aProfileWithoutCredentialsLeavesThemToTheContainer() throws Exception {
        set("aws.containerCredentialsFullUri", receiver.url() + "/container");
        Files.writeString(folder.resolve("config"), "[default]\nregion = eu-west-1");

        assertThat(keyOfNextPut()).isEqualTo("of-the-task-1");
    }

    @ParameterizedTest
    @CsvSource({"403, AccessDenied, true", "503, ServiceUnavailable, false"})
    void whatStsRefusesIsSaidAndNoOtherIdentityIsUsed(int status, String code, boolean lasting) throws Exception {
        String unknownToken = "Zm9v1".repeat(20);
        writeProfile("default", "another");
        set("aws.maxAttempts", "1");
        set("aws.roleArn", ROLE);
        set(
                "aws.webIdentityTokenFile",
                Files.writeString(folder.resolve("jwt"), "the-jwt").toString());
        receiver.script(request -> request.path().equals(STS)
                ? Answer.status(status).body("""
                        <ErrorResponse><Error><Code>%s</Code><Message>'the-jwt' and %s may not assume %s</Message>
                        </Error></ErrorResponse>""".formatted(code, unknownToken, ROLE))
                : ScriptedS3.healthy(request));

        assertThat(reasonOf(bench.put("a"), lasting ? Failure.Refused.class : Failure.Down.class))
                .contains("web identity", "STS", code, "may not assume " + ROLE)
                .doesNotContain("the-jwt", "Zm9v1");
        assertThat(requests("PUT")).isEmpty();
    }

    private String keyOfNextPut() throws Exception {
        bench.put("a").orThrow();
        return requests("PUT").getLast().header("Authorization").replaceFirst(".*Credential=([^/]*)/.*", "$1");
    }

    /** Credentials that are about to expire. */
    private static String json(String accessKey, String tokenField) {
        return """
                {"Version": 1, "AccessKeyId": "%s", "SecretAccessKey": "s", "%s": "t", "Expiration": "%s"}""".formatted(
                        accessKey, tokenField, Instant.now().plusSeconds(50).truncatedTo(ChronoUnit.SECONDS));
    }

    private void writeProfile(String name, String accessKey) throws IOException {
        Files.writeString(
                folder.resolve("credentials"),
                "[%s]\naws_access_key_id = %s\naws_secret_access_key = s\n".formatted(name, accessKey));
    }

    private void set(String name, String value) {
        properties.add(name);
        System.setProperty(name, value);
    }
}
