package dev.sluice.remote.s3;

import static dev.sluice.remote.Bench.delivered;
import static dev.sluice.remote.Bench.reasonOf;
import static dev.sluice.remote.Bench.sha256;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.app.settings.RemoteTypes;
import dev.sluice.app.settings.RemotesReader;
import dev.sluice.remote.Bench;
import dev.sluice.remote.Failure;
import dev.sluice.remote.Result;
import dev.sluice.remote.capability.Capability;
import dev.sluice.remote.capability.Checkpoint;
import dev.sluice.remote.limit.RemoteStatus;
import dev.sluice.remote.settings.RemoteLimits;
import dev.sluice.remote.settings.UrlRemote;
import dev.sluice.testing.Minio;
import dev.sluice.testing.OnFiber;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("servers")
@ExtendWith(OnFiber.class)
class MinioTest {
    private static final int PART = 5 << 20;

    @TempDir
    static Path folder;

    private static Minio minio;

    @BeforeAll
    static void start() {
        minio = Minio.start(folder);
    }

    @AfterAll
    static void stop() {
        minio.close();
    }

    @Test
    void everyNameAndSizeArrivesIntact() throws Exception {
        try (var bench = open(16)) {
            var expected = new HashMap<String, String>();
            for (String name : Bench.HARD_NAMES) {
                Path file = bench.file(expected.size() * 30_000);
                assertThat(bench.put("names/" + name, file)).isEqualTo(delivered(file));
                assertThat(bench.stat().exists("names/" + name, bench.lane)).isEqualTo(new Result.Ok<>(true));
                expected.put(name, sha256(file));
            }
            assertThat(minio.digests("names")).isEqualTo(expected);
            assertThat(bench.stat().exists("names/none", bench.lane)).isEqualTo(new Result.Ok<>(false));
            assertThat(bench.remote.check(bench.lane)).isInstanceOf(Result.Ok.class);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {100_000, PART + 1})
    void aByteThatChangesOnTheWayIsRefusedWhereACrcStandsInForTheMd5(int size) throws Exception {
        try (var relay = new Relay(URI.create(minio.endpoint()).getPort());
                var bench = open(relay.url(), 1)) {
            bench.put("damaged/teaches-the-server");
            bench.put("damaged/teaches-the-checksum");
            Path file = bench.file(size);
            relay.damageAt(relay.sent() + 50_000);

            Result<?> first = bench.put("damaged/" + size, file);

            if (size > PART) {
                assertThat(first).isEqualTo(delivered(file));
                assertThat(bench.checkpoint.plans).singleElement().matches(Checkpoint.Plan::crc32c);
                assertThat(relay.sent()).as("the part is sent again").isGreaterThan(2 * PART);
                assertThat(minio.digests("damaged")).containsEntry("" + size, sha256(file));
            } else {
                assertThat(reasonOf(first, Failure.Retryable.class)).contains("Mismatch");
                assertThat(minio.digests("damaged")).doesNotContainKey("" + size);
            }
        }
    }

    @Test
    void aNameThatTheStoreCannotKeepFailsWithItsReason() throws Exception {
        try (var bench = open(16)) {
            assertThat(reasonOf(bench.put("x".repeat(300)), Failure.Permanent.class))
                    .containsAnyOf("Name", "TooLong");
        }
    }

    @Test
    void theRemotesHeadersDescribeWholeAndMultipartObjects() throws Exception {
        try (var bench = open(1, "x-amz-storage-class: REDUCED_REDUNDANCY", "x-amz-meta-team: a  b")) {
            Path big = bench.file(2 * PART + 1);
            assertThat(bench.put("headers/a b+é", big)).isEqualTo(delivered(big));
            assertThat(bench.progress).hasValue(2 * PART + 1);
            bench.put("headers/small");

            assertThat(minio.digests("headers")).containsEntry("a b+é", sha256(big));
            for (String key : List.of("headers/a b+é", "headers/small")) {
                assertThat(minio.metadata(key))
                        .containsEntry("tier", "REDUCED_REDUNDANCY")
                        .containsEntry("content-type", "image/png")
                        .containsKey("team");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"AES256, x-amz-meta-key: none", "aws:kms, x-amz-server-side-encryption-aws-kms-key-id: " + Minio.KMS_KEY
    })
    void encryptedObjectsArriveIntact(String encryption, String key) throws Exception {
        try (var bench = open(2, "x-amz-server-side-encryption: " + encryption, key)) {
            Path small = bench.file(100);
            Path big = bench.file(PART + 1);

            assertThat(bench.put(encryption + "/small", small)).isEqualTo(delivered(small));
            assertThat(bench.put(encryption + "/big", big)).isEqualTo(delivered(big));

            assertThat(minio.digests(encryption)).isEqualTo(Map.of("small", sha256(small), "big", sha256(big)));
            for (String name : List.of("/small", "/big")) {
                assertThat(minio.responseHeaders(encryption + name)).contains("Server-Side-Encryption: " + encryption);
            }
        }
    }

    @Test
    void anUploadThatWasCutSendsOnlyTheMissingPartsAndLeavesNothing() throws Exception {
        try (var bench = open(2)) {
            bench.remote.check(bench.lane);
            Path file = bench.file(8 * PART + 5);
            cutAfter(5, bench, "resumed/a", file);
            long kept = bench.checkpoint.load().orElseThrow().parts().size();
            var sent = new AtomicLong();
            bench.remote.throttle().onRequest(request -> sent.addAndGet(request.bytes()));
            bench.progress.set(0);

            assertThat(bench.put("resumed/a", file)).isEqualTo(delivered(file));

            assertThat(sent.get()).isLessThan((8 - kept) * PART + 2_000 + PART);
            assertThat(bench.progress).hasValue(8 * PART + 5);
            assertThat(bench.checkpoint.plans).singleElement().matches(Checkpoint.Plan::crc32c);
            assertThat(minio.digests("resumed")).isEqualTo(Map.of("a", sha256(file)));
            assertThat(minio.unfinishedUploads()).isZero();
        }
    }

    @Test
    void aFileRewrittenBeforeTheResumeStartsAgainEvenWithItsOldSizeAndTime() throws Exception {
        try (var bench = open(1)) {
            Path file = bench.file(3 * PART);
            cutAfter(1, bench, "rewritten/a", file);
            Bench.rewriteInSecret(file);

            assertThat(bench.put("rewritten/a", file)).isEqualTo(delivered(file));

            assertThat(minio.digests("rewritten")).isEqualTo(Map.of("a", sha256(file)));
            assertThat(minio.unfinishedUploads()).isOne();
            assertThat(abort(bench, "rewritten/a")).isEqualTo(new Result.Ok<>(true));
            assertThat(minio.unfinishedUploads()).isZero();
        }
    }

    @Test
    void anUploadThatTheStoreHasDroppedStartsAgain() throws Exception {
        try (var bench = open(1)) {
            Path file = bench.file(4 * PART);
            cutAfter(1, bench, "dropped/a", file);
            abort(bench, "dropped/a");

            assertThat(bench.put("dropped/a", file)).isEqualTo(delivered(file));
            assertThat(bench.checkpoint.plans).hasSize(2);
            assertThat(minio.digests("dropped")).isEqualTo(Map.of("a", sha256(file)));
        }
    }

    @Test
    void aCompletionThatWasNeverRecordedIsRecognisedUnlessTheObjectIsAnothers() throws Exception {
        try (var bench = open(4)) {
            Path file = bench.file(2 * PART);
            bench.put("lost/a", file);

            assertThat(bench.put("lost/a", file)).isEqualTo(delivered(file));
            assertThat(bench.checkpoint.plans).hasSize(1);

            bench.put("lost/a");
            assertThat(bench.put("lost/a", file)).isEqualTo(delivered(file));
            assertThat(bench.checkpoint.plans).hasSize(2);
            assertThat(minio.digests("lost")).isEqualTo(Map.of("a", sha256(file)));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "bucket, AWS_ACCESS_KEY_ID, InvalidAccessKeyId",
        "bucket, AWS_SECRET_ACCESS_KEY, SignatureDoesNotMatch",
        "bucket, AWS_SESSION_TOKEN, session token",
        "missing, UNUSED, NoSuchBucket"
    })
    void wrongCredentialsOrAMissingBucketHoldTheRemoteAndSayWhy(String bucket, String variable, String reason)
            throws Exception {
        var env = new HashMap<>(minio.env());
        env.put(variable, "not-the-right-one");
        try (var bench = new Bench(
                new RemotesReader(RemoteTypes.BUILT_IN)
                        .fromUrl(
                                UrlRemote.NAME,
                                "s3://" + bucket,
                                List.of(),
                                Optional.empty(),
                                RemoteLimits.DEFAULT,
                                env)
                        .settings(),
                folder)) {
            assertThat(reasonOf(bench.put("a", bench.file(20 << 20)), Failure.Refused.class))
                    .contains(reason);
            assertThat(bench.status().state()).isEqualTo(RemoteStatus.State.HELD);
            assertThat(reasonOf(bench.remote.check(bench.lane), Failure.Refused.class))
                    .contains(reason);
        }
    }

    /** Ends a transfer as a lost claim does: its checkpoint throws. */
    private static void cutAfter(int parts, Bench bench, String path, Path file) {
        var added = new AtomicInteger();
        bench.checkpoint.afterPart = () -> {
            if (added.incrementAndGet() == parts) {
                throw new IllegalStateException("the claim is lost");
            }
        };
        assertThatThrownBy(() -> bench.put(path, file)).hasMessage("the claim is lost");
    }

    private static Result<Boolean> abort(Bench bench, String path) throws InterruptedException {
        return ((Capability.Multipart) bench.remote)
                .abort(path, bench.checkpoint.plans.getFirst().uploadId(), bench.lane);
    }

    private static Bench open(int limit, String... headers) {
        return open(minio.endpoint(), limit, headers);
    }

    private static Bench open(String endpoint, int limit, String... headers) {
        var environment = new HashMap<>(minio.env());
        environment.put("AWS_ENDPOINT_URL", endpoint);
        var given = (S3Settings) new RemotesReader(RemoteTypes.BUILT_IN)
                .fromUrl(
                        UrlRemote.NAME,
                        "s3://" + Minio.BUCKET,
                        List.of(headers),
                        Optional.empty(),
                        RemoteLimits.DEFAULT.withMaxParallel(limit),
                        environment)
                .settings();
        return new Bench(
                new S3Settings(
                        "s3",
                        given.endpoint(),
                        given.region(),
                        given.keys(),
                        new S3Settings.Parts(PART, PART),
                        Optional.empty(),
                        given.limits()),
                folder);
    }
}
