package dev.sluice.release;

import static dev.sluice.release.Installation.text;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.PostgresServer;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.Receiver.Answer;
import dev.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Gives a built release work that it cannot finish, kills it, and keeps its data and its interfaces. It runs only when
 * it is named; docs/contributing.md has the command.
 */
class ReleaseRecorder {
    private static final int DONE_BEFORE_THE_KILL = 3;

    private final Release release = new Release(property("release.name"));
    private final Path checkout = Path.of(property("release.checkout")).toAbsolutePath();
    private final Path launcher = checkout.resolve("sluice");
    private final Map<String, String> jobs = new TreeMap<>();

    @TempDir
    Path folder;

    @Test
    void recordsTheInterfaces() throws IOException {
        Files.createDirectories(release.file(""));
        try (var service = SluiceProcess.program(folder, Map.of(), launcher.toString(), "serve", "--port", "0")
                .awaitListening()) {
            var document = new Api(service.url()).openApi();
            Files.writeString(release.file("openapi.json"), document.toPrettyString() + "\n");
        }
        Files.write(release.file("flags.txt"), Interfaces.flags(launcher, folder));
        Files.write(release.file("migrations.sha256"), Interfaces.migrations(checkout));
        try (Stream<Path> built = Files.list(checkout.resolve("target"))) {
            List<Path> jars = built.filter(file -> file.toString().endsWith("-concurrent.jar"))
                    .toList();
            assertThat(jars).hasSize(1);
            Files.write(release.file("toolkit.jar"), Files.readAllBytes(jars.getFirst()));
        }
    }

    @Test
    void recordsDataOnSqlite() throws Exception {
        recordData(Optional.empty());
    }

    @Test
    void recordsDataOnPostgres() throws Exception {
        recordData(Optional.of(PostgresServer.shared().newDatabase()));
    }

    private void recordData(Optional<PostgresServer.Database> postgres) throws Exception {
        try (var site = new Installation(folder, postgres);
                var service = site.serve(launcher, Map.of())) {
            var api = new Api(service.url());
            api.call("PATCH", "/remotes/partner", "{\"maxParallel\": " + Installation.OVERRIDE + "}");
            deliverToEachKindOfRemote(api);
            failFiles(api, site.partner);
            Receiver.Stored webhook = leaveAWebhook(api, site.others);
            Receiver.Request single = leaveFilesQueued(api, site.partner);
            leaveBodiesSpooled(api);
            leaveUploadsHalfDone(api, site);
            service.kill();

            List<String> delivered = site.partner.stored().keySet().stream()
                    .filter(path -> path.startsWith("partner/queued/"))
                    .toList();
            new Snapshot(release, site)
                    .save(new PendingWork(
                            jobs,
                            delivered,
                            single.header("Idempotency-Key"),
                            webhook.request().header("webhook-id"),
                            webhook.text(),
                            site.addresses(),
                            site.version("big/resumed.bin")));
        }
    }

    private static void deliverToEachKindOfRemote(Api api) {
        for (String remote : Installation.WITH_A_DELIVERY) {
            api.finish(api.create("{'from': 'src:sent', 'to': '%s:'}".formatted(remote)), "succeeded");
        }
    }

    private void failFiles(Api api, Receiver partner) {
        partner.script(_ -> Answer.status(422));
        String job = api.create("{'to': 'partner:failed'}");
        put(api, job, "body.txt");
        put(api, job, "overtaken.txt");
        addListedFile(api, job);
        api.steer(job, "done-adding");
        api.finish(job, "failed");
        jobs.put("failed", job);

        partner.script(_ -> Answer.usual());
        String later = api.call("PUT", "/remotes/partner/files/failed/overtaken.txt", "Later")
                .get("id")
                .asText();
        api.finish(later, "succeeded");
        jobs.put("overtaking", later);
    }

    /** The first try is taken and its answer lost; the second is open at the kill. */
    private Receiver.Stored leaveAWebhook(Api api, Receiver others) {
        others.script(request -> request.attempt() == 1 ? Answer.resetAfterBody() : Answer.neverAnswer());
        String job = api.create("{'to': 'plain:empty', 'notify': {'to': 'hooks:done'}}");
        api.steer(job, "done-adding");
        others.await(
                "a second try",
                () -> others.requests().stream()
                        .anyMatch(request -> request.path().equals("hooks/done") && request.attempt() == 2));
        jobs.put("notifying", job);
        return others.stored("hooks/done");
    }

    /** Takes up both of the partner's slots for good, and gives the request for the single file. */
    private Receiver.Request leaveFilesQueued(Api api, Receiver partner) {
        partner.script(_ -> Answer.neverAnswer());
        jobs.put("single", Installation.putSingleFile(api));
        partner.awaitOpen(1);
        Receiver.Request single = partner.requests().getLast();

        var answers = new AtomicInteger(DONE_BEFORE_THE_KILL);
        partner.script(_ -> answers.getAndDecrement() > 0 ? Answer.usual() : Answer.neverAnswer());
        jobs.put("queued", Installation.createQueuedJob(api));
        api.awaitJob(
                jobs.get("queued"),
                job -> job.get("doneAdding").asBoolean()
                        && job.at("/files/done").asInt() == DONE_BEFORE_THE_KILL);
        partner.awaitOpen(Installation.OVERRIDE);
        return single;
    }

    private void leaveBodiesSpooled(Api api) {
        String open = Installation.createOpenJob(api);
        api.call("PUT", "/jobs/" + open + "/files/caf%C3%A9", text("café"), "Content-Type", "text/x-menu");
        var form = new StringBuilder();
        for (String key : List.of("form/a.txt", "form/b.txt")) {
            form.append("--cut\r\nContent-Disposition: form-data; name=file; filename=\"%s\"\r\n\r\n%s\r\n"
                    .formatted(key, text(key)));
        }
        api.call(
                "POST",
                "/jobs/" + open + "/files",
                form + "--cut--\r\n",
                "Content-Type",
                "multipart/form-data; boundary=cut");
        addListedFile(api, open);
        jobs.put("open", open);

        String paused = api.create("{'to': 'partner:paused'}");
        api.steer(paused, "pause");
        put(api, paused, "body.txt");
        api.steer(paused, "done-adding");
        jobs.put("paused", paused);
    }

    /** Of each big file's three parts, the second gets no answer. */
    private void leaveUploadsHalfDone(Api api, Installation site) {
        site.s3.script(request -> {
            if (request.method().equals("POST")) {
                String id = "old-" + Path.of(request.path()).getFileName();
                return Answer.status(200)
                        .body("<InitiateMultipartUploadResult><UploadId>%s</UploadId></InitiateMultipartUploadResult>"
                                .formatted(id));
            }
            String part = request.target().replaceFirst(".*partNumber=(\\d+).*", "$1");
            return part.equals("2") ? Answer.neverAnswer() : Answer.status(200).header("ETag", "old-" + part);
        });
        jobs.put("big", api.create("{'from': 'src:big', 'to': 'archive:big'}"));
        await().until(() -> recordedParts(site) == 2 * Installation.BIG.size());
    }

    private static int recordedParts(Installation site) throws SQLException {
        try (var database = site.connect();
                var query = database.prepareStatement("SELECT count(*) FROM parts");
                var row = query.executeQuery()) {
            return row.next() ? row.getInt(1) : 0;
        }
    }

    private static void put(Api api, String job, String key) {
        api.call("PUT", "/jobs/" + job + "/files/" + key, text(key));
    }

    private static void addListedFile(Api api, String job) {
        api.call("POST", "/jobs/" + job + "/files", "[{\"from\": \"src:listed.txt\"}]");
    }

    private static String property(String name) {
        return requireNonNull(System.getProperty(name), "Set -D" + name);
    }
}
