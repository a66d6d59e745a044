package dev.sluice.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.testing.PostgresServer;
import dev.sluice.testing.Receiver;
import dev.sluice.testing.SampleFiles;
import dev.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * What is the same before and after an upgrade: the settings, the source files, the remotes' servers and the requests
 * that a caller repeats. Recorded data depends on all of it, so add to it and change nothing.
 */
final class Installation implements AutoCloseable {
    static final int PART_SIZE = 5 << 20;
    static final int OVERRIDE = 2;
    static final List<String> QUEUED =
            IntStream.range(10, 22).mapToObj(i -> "queued/" + i + ".txt").toList();
    static final List<String> BIG = List.of("big/resumed.bin", "big/replaced.bin");

    /** The remotes to which {@code sent/a.txt} has been delivered. */
    static final List<String> WITH_A_DELIVERY = List.of("plain", "header", "login", "query", "named", "twin");

    private static final FileTime MODIFIED = FileTime.from(Instant.parse("2020-02-02T02:02:02Z"));

    /** Serves the remote {@code partner} alone, so that its open requests can be counted. */
    final Receiver partner = Receiver.start();

    final Receiver others = Receiver.start();
    final Receiver s3 = Receiver.start();

    private final Path folder;
    private final Optional<PostgresServer.Database> postgres;

    Installation(Path folder, Optional<PostgresServer.Database> postgres) throws IOException {
        this.folder = folder;
        this.postgres = postgres;
        for (List<String> keys : List.of(QUEUED, BIG, List.of("sent/a.txt", "listed.txt"))) {
            for (String key : keys) {
                Files.createDirectories(source(key).getParent());
                Files.setLastModifiedTime(Files.write(source(key), content(key)), MODIFIED);
            }
        }
    }

    /** The bytes of a source file. A big one has three parts. */
    static byte[] content(String key) {
        if (!BIG.contains(key)) {
            return text(key).getBytes(UTF_8);
        }
        var bytes = new byte[2 * PART_SIZE + 1000];
        new Random(key.hashCode()).nextBytes(bytes);
        return bytes;
    }

    /** The content of a small file or body. */
    static String text(String key) {
        return "This is " + key + ", naïvely.\n";
    }

    /** Asks for the job of the queued files, with every field of a request and an idempotency key. */
    static String createQueuedJob(Api api) {
        return api.create("""
                {'from': 'src:queued', 'to': 'partner:queued', 'maxParallel': 6, 'weight': 3, 'include': ['*.txt'],
                 'exclude': ['*.tmp'], 'skip': 'sent-unchanged', 'notify': {'to': 'hooks:queued'}}""", "Idempotency-Key", "queued-job");
    }

    /** Asks for a job that takes bodies, with no optional field and an idempotency key. */
    static String createOpenJob(Api api) {
        return api.create("{'to': 'partner:open'}", "Idempotency-Key", "open-job");
    }

    /** Sends one body in one call, with an idempotency key. */
    static String putSingleFile(Api api) {
        return api.call("PUT", "/remotes/partner/files/single.txt", text("single.txt"), "Idempotency-Key", "single")
                .get("id")
                .asText();
    }

    SluiceProcess serve(Path launcher, Map<String, String> env) throws IOException {
        SampleFiles.write(
                folder,
                "sluice.yaml",
                settings()
                        + postgres.map(database -> database.settings().indent(2))
                                .orElse(""));
        return SluiceProcess.program(folder, env, launcher.toString(), "serve", "--port", "0")
                .awaitListening();
    }

    Optional<PostgresServer.Database> postgres() {
        return postgres;
    }

    Path dataFolder() {
        return folder.resolve("sluice-data");
    }

    Connection connect() throws SQLException {
        return postgres.isPresent()
                ? postgres.get().connect()
                : org.sqlite.JDBC.createConnection(
                        "jdbc:sqlite:" + dataFolder().resolve("sluice.db"), new Properties());
    }

    /** The remotes' addresses, by their names. */
    Map<String, String> addresses() {
        var addresses = new TreeMap<String, String>();
        addresses.put("partner", partner.url() + "/partner/");
        addresses.put("archive", s3.url() + "/bucket/");
        WITH_A_DELIVERY.forEach(name -> addresses.put(name, others.url() + "/" + name + "/"));
        return addresses;
    }

    /** A source's version, in the form in which releases store it with a multipart upload. */
    String version(String key) throws IOException {
        Map<String, Object> file = Files.readAttributes(source(key), "unix:size,lastModifiedTime,ctime,ino");
        return "%s-%s-%s-%s"
                .formatted(
                        file.get("size"),
                        ((FileTime) file.get("lastModifiedTime")).to(TimeUnit.NANOSECONDS),
                        ((FileTime) file.get("ctime")).to(TimeUnit.NANOSECONDS),
                        file.get("ino"));
    }

    @Override
    public void close() {
        partner.close();
        others.close();
        s3.close();
    }

    private String settings() {
        return """
                sluice:
                  keep-finished: 36500d
                  remotes:
                    src: { type: file, path: src }
                    partner: { type: http, url: "%1$s/partner", max-parallel: 8 }
                    hooks: { type: http, url: "%2$s/hooks" }
                    plain: { type: http, url: "%2$s/plain" }
                    header: { type: http, url: "%2$s/header", headers: { X-Account: a } }
                    login: { type: http, url: "%2$s/login", username: ada, password: secret }
                    query: { type: http, url: "%2$s/query?account=a" }
                    named: { type: http, url: "%2$s/named", headers: { X-Account: a } }
                    twin: { type: http, url: "%2$s/twin" }
                    other-twin: { type: http, url: "%2$s/twin", headers: { X-Account: b } }
                    archive:
                      type: s3
                      endpoint: "%3$s"
                      bucket: bucket
                      access-key: access
                      secret-key: secret
                      multipart-threshold: 5M
                      part-size: 5M
                """.formatted(partner.url(), others.url(), s3.url());
    }

    private Path source(String key) {
        return folder.resolve("src").resolve(key);
    }
}
