package dev.sluice.remote.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.remote.Bench;
import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4FamilyHttpSigner;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.HttpSigner;
import software.amazon.awssdk.identity.spi.AwsSessionCredentialsIdentity;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

class SignerTest {
    private final Signer signer = new Signer("eu-west-1");

    @ParameterizedTest
    @ValueSource(strings = {"", "?uploads=", "?partNumber=7&uploadId=a%2Bb%2F~"})
    void signaturesAreThoseOfTheAwsSdk(String query) {
        Instant now = Instant.parse("2026-12-31T23:59:55Z");
        for (String name : Bench.HARD_NAMES) {
            // Past midnight, when the signing key changes.
            now = now.plusMillis(600);
            String target = "/bucket/" + SdkHttpUtils.urlEncodeIgnoreSlashes(name) + query;
            var headers = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
            headers.putAll(Map.of(
                    "Host", "store.example:9000",
                    "Content-Type", "text/plain;  charset=utf-8",
                    "Content-MD5", "1B2M2Y8AsgTpgAmY7PhCfg==",
                    "X-Amz-Meta-Team", "a \t b"));
            String expected = bySdk(target, headers, now);
            headers.put(Signer.BODY_DIGEST, Signer.UNSIGNED_BODY);

            signer.sign("PUT", target, headers, ScriptedS3.KEYS, now);

            assertThat(headers).as(name).containsEntry("Authorization", expected);
        }
    }

    private static String bySdk(String target, Map<String, String> headers, Instant now) {
        var request = SdkHttpRequest.builder()
                .method(SdkHttpMethod.PUT)
                .uri(URI.create("https://store.example:9000" + target));
        headers.forEach(request::putHeader);
        S3Settings.Keys keys = ScriptedS3.KEYS;
        return AwsV4HttpSigner.create()
                .sign(sign -> sign.request(request.build())
                        .identity(AwsSessionCredentialsIdentity.create(
                                keys.accessKey().reveal(),
                                keys.secretKey().reveal(),
                                keys.sessionToken().orElseThrow().reveal()))
                        .putProperty(AwsV4HttpSigner.REGION_NAME, "eu-west-1")
                        .putProperty(AwsV4FamilyHttpSigner.SERVICE_SIGNING_NAME, "s3")
                        .putProperty(AwsV4FamilyHttpSigner.DOUBLE_URL_ENCODE, false)
                        .putProperty(AwsV4FamilyHttpSigner.NORMALIZE_PATH, false)
                        .putProperty(AwsV4FamilyHttpSigner.PAYLOAD_SIGNING_ENABLED, false)
                        .putProperty(HttpSigner.SIGNING_CLOCK, Clock.fixed(now, ZoneOffset.UTC)))
                .request()
                .firstMatchingHeader("Authorization")
                .orElseThrow();
    }
}
