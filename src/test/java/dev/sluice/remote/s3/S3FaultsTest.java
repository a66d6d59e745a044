package dev.sluice.remote.s3;

import static dev.sluice.remote.Bench.delivered;
import static dev.sluice.remote.Bench.reasonOf;
import static dev.sluice.remote.s3.ScriptedS3.completes;
import static dev.sluice.remote.s3.ScriptedS3.error;
import static dev.sluice.remote.s3.ScriptedS3.healthy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.remote.Bench;
import dev.sluice.remote.Digests;
import dev.sluice.remote.Failure;
import dev.sluice.remote.OnReceiver;
import dev.sluice.remote.Result;
import dev.sluice.remote.limit.RemoteStatus;
import dev.sluice.testing.Receiver.Answer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What S3 does that MinIO cannot be made to. */
class S3FaultsTest extends OnReceiver {
    private static final String WHOLE_RESULT = "<CompleteMultipartUploadResult></CompleteMultipartUploadResult>";

    @BeforeEach
    void openRemote() {
        open(ScriptedS3.settings(receiver, Optional.of(ScriptedS3.KEYS), 2));
        receiver.script(ScriptedS3::healthy);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1000, 2500})
    void bodiesArePlainWithAContentMd5AndNoEtagIsJudged(int size) throws Exception {
        Path file = bench.file(size);

        assertThat(bench.put("a", file)).isEqualTo(delivered(file));

        assertThat(receiver.arrivals())
                .filteredOn(stored -> stored.request().method().equals("PUT"))
                .hasSize(size > 1000 ? 3 : 1)
                .allSatisfy(put -> {
                    byte[] md5 = Digests.md5().digest(put.body().getBytes());
                    assertThat(put.request().headers())
                            .containsEntry("Content-MD5", Base64.getEncoder().encodeToString(md5))
                            .containsEntry("Content-Length", Long.toString(put.size()));
                    assertThat(put.request().headers().toString().toLowerCase(Locale.ROOT))
                            .doesNotContain("checksum", "chunked", "streaming", "trailer");
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theMd5IsLeftOutOnlyOnceTheStoreHasShownThatItChecksACrc(boolean checks) throws Exception {
        receiver.script(request -> {
            Answer answer = healthy(request).header("Server", "AmazonS3");
            String crc = request.header(BodyChecksums.CRC32C);
            return checks && crc != null ? answer.header(BodyChecksums.CRC32C, crc) : answer;
        });

        for (String path : List.of("a", "b", "c")) {
            bench.put(path);
        }

        assertThat(receiver.requests())
                .extracting(request -> request.header("Content-MD5") != null)
                .containsExactly(true, true, !checks);
    }

    @ParameterizedTest
    @ValueSource(strings = {"error", "cut", "half", "empty", "page"})
    void onlyAParsedResultCompletesAnUploadAndTheNextTryKeepsTheParts(String kind) throws Exception {
        Answer noResult = switch (kind) {
            case "error" -> error(200, "InternalError");
            case "cut" -> Answer.cut(200).body(WHOLE_RESULT);
            case "half" -> Answer.status(200).body(WHOLE_RESULT.substring(0, 40));
            case "empty" -> Answer.status(200).body("  \n");
            default -> Answer.status(200).body("<html><body>OK</body></html>");
        };
        receiver.script(request -> completes(request) ? noResult : healthy(request));
        Path file = bench.file(2500);

        reasonOf(bench.put("a", file), Failure.Retryable.class);
        receiver.script(ScriptedS3::healthy);

        assertThat(bench.put("a", file)).isEqualTo(delivered(file));
        assertThat(requests("PUT")).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"ours, 1", "another's, 2", "missing, 2", "hidden, 2"})
    void afterALostCompletionTheObjectIsAcceptedOnlyIfItIsOurs(String object, int uploads) throws Exception {
        var completions = new AtomicInteger();
        receiver.script(request -> {
            if (request.method().equals("HEAD")) {
                String mark = receiver.requests().getFirst().header("x-amz-meta-sluice-version");
                return Answer.status(object.equals("missing") ? 404 : object.equals("hidden") ? 403 : 200)
                        .header("Content-Length", "2500")
                        .header("x-amz-meta-sluice-version", object.equals("ours") ? mark : "other");
            }
            return switch (completes(request) ? completions.incrementAndGet() : 0) {
                case 1 -> Answer.resetAfterBody();
                case 2 -> error(404, "NoSuchUpload");
                default -> healthy(request);
            };
        });
        Path file = bench.file(2500);

        assertThat(bench.put("a", file)).isEqualTo(delivered(file));
        assertThat(requests("PUT")).hasSize(3 * uploads);
        assertThat(bench.progress).hasValue(2500);
    }

    @Test
    void thePlanIsStoredBeforeTheFirstPartAndAPartThatFailsGoesAgainAlone() throws Exception {
        var plansSeen = new CopyOnWriteArrayList<Boolean>();
        receiver.script(request -> {
            if (!request.method().equals("PUT")) {
                return healthy(request);
            }
            plansSeen.add(bench.checkpoint.load().isPresent());
            return switch (request.attempt()) {
                case 2 -> error(500, "InternalError");
                case 4 -> error(503, "SlowDown");
                default -> healthy(request);
            };
        });
        Path file = bench.file(5001);

        assertThat(bench.put("a", file)).isEqualTo(delivered(file));

        assertThat(plansSeen).hasSize(6 + 2).containsOnly(true);
        assertThat(receiver.peakOpen()).isLessThanOrEqualTo(2);
        assertThat(receiver.arrivals().getLast().text()).containsSubsequence(">1<", ">2<", ">3<", ">4<", ">5<", ">6<");
    }

    @ParameterizedTest
    @CsvSource({"5242881, 2", "5242880000, 1000", "5242880001, 1000", "5368709120000, 1000", "53687091200000, 10000"})
    void partsAreEqualWithinS3sSizesAndAtMostAThousandWhereTheyCanBe(long size, int parts) throws Exception {
        long partSize = MultipartUpload.partSize(size, S3Settings.Parts.MIN_SIZE);

        assertThat(partSize).isBetween(S3Settings.Parts.MIN_SIZE, S3Settings.Parts.MAX_SIZE);
        assertThat(Math.ceilDiv(size, partSize)).isEqualTo(parts);
    }

    @Test
    void aFileTooLargeForAnyPlanFailsAtOnce() {
        assertThatThrownBy(() -> MultipartUpload.partSize(53_687_091_200_001L, S3Settings.Parts.MIN_SIZE))
                .hasMessageContaining("10,000 parts");
    }

    @Test
    void aSourceThatChangesBetweenPartsIsNeverCompleted() throws Exception {
        Path file = bench.file(20_000);

        Result<String> result = bench.put(bench.uploadThatChanges("a", file, () -> Bench.rewriteInSecret(file)));

        assertThat(reasonOf(result, Failure.Retryable.class)).contains("changed");
        assertThat(receiver.requests()).noneMatch(ScriptedS3::completes);
    }

    @ParameterizedTest
    @CsvSource({
        "400, RequestTimeout, Retryable, RequestTimeout",
        "400, BadDigest, Retryable, BadDigest",
        "400, ExpiredToken, Refused, session token has expired",
        "403, RequestTimeTooSkewed, Refused, clock is wrong",
        "404, NoSuchBucket, Refused, NoSuchBucket",
        "503, SlowDown, Busy, SlowDown",
        "400, Throttling, Busy, Throttling",
        "403, QuotaExceeded, Down, QuotaExceeded",
        "403, AccessDenied, Permanent, AccessDenied: Said so",
        "400, KeyTooLongError, Permanent, KeyTooLongError",
        "502, Unheard, Retryable, Unheard"
    })
    void anErrorIsSortedByItsCodeAndNotItsStatus(int status, String code, String kind, String reason) throws Exception {
        receiver.script(_ -> error(status, code));

        Result<String> result = bench.put("a");

        assertThat(reasonOf(result, Failure.class)).contains(reason);
        assertThat(((Result.Failed<?>) result).failure().getClass().getSimpleName())
                .isEqualTo(kind);
    }

    @ParameterizedTest
    @CsvSource({"301, PermanentRedirect", "400, AuthorizationHeaderMalformed", "400, IllegalLocationConstraintException"
    })
    void aWrongRegionIsNamedWithTheRightOne(int status, String code) throws Exception {
        receiver.script(_ -> error(status, code).header("x-amz-bucket-region", "eu-west-3"));

        assertThat(reasonOf(bench.put("a"), Failure.Refused.class)).contains("is in eu-west-3, not in us-east-1");
    }

    @Test
    void aRequestIsSignedOnlyOnceItHasItsSlot() throws Exception {
        bench.lane.setLimit(0);
        var call = Bench.Call.start(() -> bench.put("a"));
        Awaitility.await().until(() -> bench.lane.waiting() == 1);
        long waitedSince = Instant.now().getEpochSecond();
        Awaitility.await().until(() -> Instant.now().getEpochSecond() > waitedSince);

        bench.lane.setLimit(1);

        assertThat(call.join()).isInstanceOf(Result.Ok.class);
        String signedAt = receiver.requests().getFirst().header("x-amz-date");
        assertThat(OffsetDateTime.parse(signedAt, DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssX"))
                        .toEpochSecond())
                .isGreaterThan(waitedSince);
    }

    @Test
    void credentialsThatMayOnlyWriteWork() throws Exception {
        receiver.script(request ->
                Set.of("PUT", "POST").contains(request.method()) ? healthy(request) : error(403, "AccessDenied"));

        assertThat(bench.remote.check(bench.lane).orThrow()).contains("may not list");
        assertThat(bench.stat().exists("a", bench.lane)).isEqualTo(new Result.Ok<>(false));
        assertThat(bench.put("a")).isInstanceOf(Result.Ok.class);
        assertThat(bench.put("b", bench.file(2500))).isInstanceOf(Result.Ok.class);
        assertThat(bench.status().state()).isEqualTo(RemoteStatus.State.READY);
    }

    @Test
    void aDeniedHeadDoesNotPassForCredentialsThatWorkAgain() throws Exception {
        receiver.script(_ -> error(403, "InvalidAccessKeyId"));
        reasonOf(bench.put("a"), Failure.Refused.class);

        bench.stat().exists("b", bench.lane);

        assertThat(bench.status().state()).isEqualTo(RemoteStatus.State.HELD);
    }

    @Test
    void aStoreThatRepeatsTheRequestGivesNoKeyAway() throws Exception {
        receiver.script(request -> Answer.status(400)
                .body("<Error><Code>InvalidArgument</Code><Message>" + request.header("x-amz-security-token") + " "
                        + request.header("Authorization") + "</Message></Error>"));

        assertThat(reasonOf(bench.put("a"), Failure.Permanent.class))
                .contains("*** AWS4-HMAC-SHA256 Credential=***/")
                .doesNotContain("the-");
    }
}
