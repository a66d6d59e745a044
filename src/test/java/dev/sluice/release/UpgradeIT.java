package dev.sluice.release;

import static dev.sluice.release.Installation.PART_SIZE;
import static dev.sluice.release.Installation.text;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.remote.s3.ScriptedS3;
import dev.sluice.testing.PostgresServer;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * This build opens a copy of what each release left when {@link ReleaseRecorder} killed it, and finishes the work. The
 * tests share one service, and may run in any order.
 */
@ParameterizedClass(name = "{0}")
@MethodSource("dev.sluice.release.Release#all")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class UpgradeIT {
    @TempDir
    static Path folders;

    @Parameter
    Release release;

    private Installation site;
    private PendingWork pending;
    private SluiceProcess service;
    private Api api;

    /** Empty for SQLite. */
    Optional<PostgresServer.Database> database() {
        return Optional.empty();
    }

    @BeforeParameterizedClassInvocation
    void upgrade() throws Exception {
        site = new Installation(Files.createTempDirectory(folders, release.name()), database());
        // Slow enough for requests to overlap, as far as the limit lets them.
        site.partner.latency(Duration.ofMillis(100));
        site.s3.script(ScriptedS3::healthy);
        pending = new Snapshot(release, site).restore();
        service = site.serve(SluiceProcess.LAUNCHER, Map.of("SLUICE_REMOTES_NAMED_TENANT", "a"));
        api = new Api(service.url());
    }

    @AfterParameterizedClassInvocation
    void stop() {
        if (service != null) {
            service.close();
            service = null;
        }
        site.close();
    }

    @Test
    void queuedFilesArriveAndThoseThatWereDoneAreNotSentAgain() {
        JsonNode job = api.finish(job("queued"), "succeeded");

        assertThat(job.at("/files/done").asInt()).isEqualTo(Installation.QUEUED.size());
        assertThat(received(""))
                .containsAllEntriesOf(Installation.QUEUED.stream()
                        .filter(key -> !pending.delivered().contains("partner/" + key))
                        .collect(toMap(key -> key, Installation::text)));
        assertThat(pending.delivered()).isNotEmpty().noneMatch(site.partner.stored()::containsKey);
        assertThat(awaitWebhook("queued").text()).contains(job("queued"));
    }

    @Test
    void anOpenJobSendsItsSpooledBodiesAndTakesMore() {
        api.call("PUT", "/jobs/" + job("open") + "/files/new.txt", text("new.txt"));
        api.steer(job("open"), "done-adding");
        api.finish(job("open"), "succeeded");

        assertThat(received("open/"))
                .containsOnlyKeys("café", "form/a.txt", "form/b.txt", "listed.txt", "new.txt")
                .allSatisfy((key, body) -> assertThat(body).isEqualTo(text(key)));
        assertThat(site.partner.stored("partner/open/café").contentType()).isEqualTo("text/x-menu");
    }

    @Test
    void aBodyThatWasInFlightGoesAgainWithTheSameIdempotencyKey() {
        api.finish(job("single"), "succeeded");

        Receiver.Stored single = site.partner.stored("partner/single.txt");
        assertThat(single.text()).isEqualTo(text("single.txt"));
        assertThat(single.request().header("Idempotency-Key")).isEqualTo(pending.idempotencyKey());
    }

    @Test
    void aPausedJobWaitsUntilItIsResumed() {
        api.finish(job("queued"), "succeeded");
        assertThat(api.get("/jobs/" + job("paused")).get("state").asText()).isEqualTo("paused");
        assertThat(received("paused/")).isEmpty();

        api.steer(job("paused"), "resume");
        api.finish(job("paused"), "succeeded");

        assertThat(received("paused/")).containsOnly(entry("body.txt", text("body.txt")));
    }

    @Test
    void aRetrySendsFailedFilesButNoBodyThatALaterOneHasOvertaken() {
        assertThat(api.finish(job("failed"), "failed").at("/files/failed").asInt())
                .isEqualTo(3);
        api.call("DELETE", "/jobs/" + job("overtaking"), "");

        api.steer(job("failed"), "retry");

        assertThat(api.finish(job("failed"), "succeeded").at("/files/skipped").asInt())
                .isOne();
        assertThat(received("failed/"))
                .containsOnly(entry("body.txt", text("body.txt")), entry("listed.txt", text("listed.txt")));
    }

    @Test
    void aMultipartUploadGoesOnAtItsMissingPart() {
        api.finish(job("big"), "succeeded");

        List<Receiver.Stored> sent = sentToS3("big/resumed.bin");
        assertThat(sent).hasSize(2).allMatch(it -> it.request().target().contains("uploadId=old-resumed.bin"));
        assertThat(parts(sent)).containsOnly(part("big/resumed.bin", 2));
        assertThat(sent.getLast().text()).containsSubsequence("old-1", "opaque-", "old-3");
        assertThat(api.get("/jobs/" + job("big") + "/files/resumed.bin")
                        .get("sha256")
                        .asText())
                .isEqualTo(SampleFiles.sha256(Installation.content("big/resumed.bin")));
    }

    @Test
    void theUploadOfASourceThatWasReplacedIsAbortedAndTheFileArrivesWhole() {
        String key = "big/replaced.bin";
        api.finish(job("big"), "succeeded");

        List<Receiver.Stored> sent = sentToS3(key);
        assertThat(parts(sent)).containsOnly(part(key, 1), part(key, 2), part(key, 3));
        assertThat(sent.getLast().text()).contains("CompleteMultipartUpload").doesNotContain("old-");
        site.s3.await(
                "the abort",
                () -> site.s3.requests().stream()
                        .anyMatch(it ->
                                it.method().equals("DELETE") && it.target().endsWith("=old-replaced.bin")));
    }

    @Test
    void aPendingWebhookArrivesWithItsIdAndBody() {
        Receiver.Stored webhook = awaitWebhook("done");

        assertThat(webhook.request().header("webhook-id")).isEqualTo(pending.webhookId());
        assertThat(webhook.text()).isEqualTo(pending.webhookBody()).contains(job("notifying"));
    }

    @Test
    void theOverrideOfALimitHolds() {
        api.finish(job("queued"), "succeeded");

        assertThat(api.get("/remotes/partner").get("maxParallel").asInt()).isEqualTo(Installation.OVERRIDE);
        assertThat(site.partner.peakOpen()).isBetween(1, Installation.OVERRIDE);
    }

    @Test
    void aRepeatedIdempotencyKeyGivesTheSameJob() {
        assertThat(Installation.createQueuedJob(api)).isEqualTo(job("queued"));
        assertThat(Installation.createOpenJob(api)).isEqualTo(job("open"));
        assertThat(Installation.putSingleFile(api)).isEqualTo(job("single"));
    }

    @ParameterizedTest
    @CsvSource({"sent-unchanged", "sent-same-content"})
    void aDeliveryToAPlainRemoteIsRemembered(String skip) {
        sendAgain("plain", skip);

        assertThat(site.others.stored("plain/a.txt")).isNull();
    }

    @ParameterizedTest(name = "{0}: {1} more")
    @CsvSource({"named, 0", "header, 1", "login, 1", "query, 1", "twin, 1"})
    void aRecordWithoutATenantIsTrustedOnlyWhereItCanMeanOnePlace(String remote, int deliveries) {
        assumeTrue(release.name().equals("v1"), "Later releases record the tenant");

        sendAgain(remote, "sent-unchanged");
        sendAgain(remote, "sent-same-content");

        assertThat(site.others.arrivals())
                .filteredOn(arrival -> arrival.path().equals(remote + "/a.txt"))
                .hasSize(deliveries)
                .allMatch(arrival -> arrival.text().equals(text("sent/a.txt")));
    }

    private String job(String name) {
        return pending.jobs().get(name);
    }

    private void sendAgain(String remote, String skip) {
        String id = api.create("{'from': 'src:sent', 'to': '%s:', 'skip': '%s'}".formatted(remote, skip));
        assertThat(api.finish(id, "succeeded").at("/files/total").asInt()).isOne();
    }

    /** What the partner has below a prefix, by key. */
    private Map<String, String> received(String prefix) {
        String root = "partner/" + prefix;
        return site.partner.stored().values().stream()
                .filter(stored -> stored.path().startsWith(root))
                .collect(toMap(stored -> stored.path().substring(root.length()), Receiver.Stored::text));
    }

    private Receiver.Stored awaitWebhook(String name) {
        site.others.await("the webhook " + name, () -> site.others.stored("hooks/" + name) != null);
        return site.others.stored("hooks/" + name);
    }

    private List<Receiver.Stored> sentToS3(String key) {
        return site.s3.arrivals().stream()
                .filter(arrival -> arrival.path().equals("bucket/" + key))
                .toList();
    }

    /** Each part's SHA-256, by its number. */
    private static Map<Integer, String> parts(List<Receiver.Stored> sent) {
        return sent.stream()
                .filter(it -> it.request().method().equals("PUT"))
                .collect(toMap(
                        it -> Integer.valueOf(it.request().target().replaceFirst(".*partNumber=(\\d+).*", "$1")),
                        Receiver.Stored::sha256));
    }

    private static Map.Entry<Integer, String> part(String key, int number) {
        byte[] file = Installation.content(key);
        byte[] part = Arrays.copyOfRange(file, (number - 1) * PART_SIZE, Math.min(number * PART_SIZE, file.length));
        return Map.entry(number, SampleFiles.sha256(part));
    }
}
