package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SampleFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the guides that run the service, against a partner that counts its open requests. */
@Tag("servers")
class ServiceGuidesIT {
    @TempDir
    Path folder;

    private final Receiver partner = Receiver.start();
    private Map<String, String> invoices;

    @BeforeEach
    void makeInvoices() throws IOException {
        invoices = SampleFiles.make(folder.resolve("invoices"), 20);
    }

    @AfterEach
    void stopPartner() {
        partner.close();
    }

    @Test
    void aPartnerGetsEveryFileUnderTheirLimit() throws IOException {
        String summary = SampleFiles.write(folder, "summary.csv", "total,20");
        var rejecting = new AtomicBoolean(true);
        partner.script(request -> !"Bearer open-sesame".equals(request.header("Authorization"))
                ? Answer.status(401)
                : request.path().endsWith("17.pdf") && rejecting.get() ? Answer.status(422) : Answer.usual());
        try (var guide = walkthrough("partner").replacing("PARTNER_TOKEN=...", "PARTNER_TOKEN=open-sesame")) {
            assertThat(guide.follow("Describe the partner")).containsPattern("partner +http +ok");
            guide.follow("Start the service");

            String upload = guide.commandsOf("Send files");
            partner.hold();
            var limitReached =
                    CompletableFuture.runAsync(() -> partner.awaitOpen(10)).whenComplete((_, _) -> partner.release());
            guide.follow("Send files");
            limitReached.join();
            assertThat(SampleFiles.received(partner, "inbox/invoices/")).isEqualTo(invoices);
            assertThat(partner.stored("inbox/summary.csv").sha256()).isEqualTo(summary);

            String rejected = SampleFiles.write(folder, "invoices/17.pdf", "invoice 17");
            String printed = guide.run(upload, 1);
            assertThat(printed).contains("17.pdf: HTTP 422");
            rejecting.set(false);
            String job = printed.replaceFirst("(?s).*sluice retry (\\S+).*", "$1");
            guide.replacing("retry ID", "retry " + job).follow("Retry what was rejected");
            guide.service().finish(job);
            assertThat(partner.stored("inbox/invoices/17.pdf").sha256()).isEqualTo(rejected);
            assertThat(guide.follow("Find out whether a file was delivered")).contains(job, rejected);
            assertThat(partner.peakOpen()).isEqualTo(10);

            guide.follow("Change the limit while it runs");
            await().until(() -> partner.connections() <= 4);
            guide.assertFinished();
        }
    }

    @Test
    void teamsShareAServiceAndReachOnlyTheirOwnFolders() throws IOException {
        String campaign = SampleFiles.write(folder, "spring.html", "spring");
        try (var guide = walkthrough("teams")) {
            guide.follow("Make the tokens");
            guide.follow("Grant each team its folder");
            guide.follow("Send as a team");
            assertThat(SampleFiles.received(partner, "inbox/invoices/")).isEqualTo(invoices);
            assertThat(SampleFiles.received(partner, "inbox/campaigns/")).isEqualTo(Map.of("spring.html", campaign));
            guide.follow("See every team's jobs");

            String old = Files.readString(folder.resolve("tokens/billing")).strip();
            guide.follow("Replace a token");
            String list = "curl -sS -H \"Authorization: Bearer %s\" http://127.0.0.1:8080/api/v1/jobs";
            assertThat(guide.run(list.formatted(old), 0)).contains("\"status\":401");
            assertThat(guide.run(list.formatted("$(cat tokens/billing)"), 0))
                    .contains("partner:invoices")
                    .doesNotContain("marketing");
            guide.assertFinished();
        }
    }

    private Walkthrough walkthrough(String guide) throws IOException {
        return new Walkthrough("docs/guides/" + guide + ".md", folder)
                .replacing("https://partner.example", partner.url());
    }
}
