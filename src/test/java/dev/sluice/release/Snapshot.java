package dev.sluice.release;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.PostgresServer;
import dev.sluice.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** Keeps the data of a killed release, and puts a copy of it into another installation. */
final class Snapshot {
    private final Installation installation;
    private final Path dataFolder;
    private final Path dump;
    private final Path work;

    Snapshot(Release release, Installation installation) {
        this.installation = installation;
        Path folder = release.file(installation.postgres().isPresent() ? "postgres" : "sqlite");
        // Zipped, since SQLite's write-ahead log is large and nearly empty.
        dataFolder = folder.resolve("data-folder.zip");
        dump = folder.resolve("dump.sql");
        work = folder.resolve("pending-work.json");
    }

    void save(PendingWork pending) throws IOException {
        Files.createDirectories(work.getParent());
        Files.writeString(work, Api.JSON.writerWithDefaultPrettyPrinter().writeValueAsString(pending) + "\n");
        Path root = installation.dataFolder();
        try (var zip = new ZipOutputStream(Files.newOutputStream(dataFolder));
                Stream<Path> paths = Files.walk(root)) {
            for (Path file : paths.filter(Files::isRegularFile).sorted().toList()) {
                zip.putNextEntry(new ZipEntry(root.relativize(file).toString()));
                Files.copy(file, zip);
            }
        }
        if (installation.postgres().isPresent()) {
            Files.writeString(dump, dumpOf(installation.postgres().get()));
        }
    }

    /**
     * The copy differs in two things that no copy can keep: the remotes' ports, which are whichever are free, and the
     * inode and change time of {@code big/resumed.bin}. Both are replaced in the release's own form, so a build that
     * writes an address or a version in another way still fails.
     */
    PendingWork restore() throws IOException, SQLException {
        try (var zip = new ZipInputStream(Files.newInputStream(dataFolder))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = installation.dataFolder().resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
        if (installation.postgres().isPresent()) {
            installation.postgres().get().execute(Files.readString(dump));
        }
        PendingWork pending = Api.JSON.readValue(work.toFile(), PendingWork.class);
        try (Connection database = installation.connect()) {
            for (var remote : pending.addresses().entrySet()) {
                String now = installation.addresses().get(remote.getKey());
                replace(database, "delivered", "target", remote.getValue(), now);
                replace(database, "claims", "target", remote.getValue(), now);
            }
            String version = installation.version("big/resumed.bin");
            assertThat(replace(database, "uploads", "version", pending.sourceVersion(), version))
                    .as("uploads of the version %s", pending.sourceVersion())
                    .isOne();
        }
        return pending;
    }

    /** Leaves out what only psql, or only a recent server, understands. */
    private static String dumpOf(PostgresServer.Database database) {
        String url = database.url().substring("jdbc:".length());
        return ServerProcess.run(List.of("pg_dump", "--inserts", "--no-owner", "--no-privileges", url), Map.of())
                .lines()
                .filter(line -> !line.matches("\\\\(un)?restrict .*|SET transaction_timeout .*"))
                .collect(joining("\n", "", "\n"));
    }

    private static int replace(Connection database, String table, String column, String from, String to)
            throws SQLException {
        try (var update = database.prepareStatement(
                "UPDATE %1$s SET %2$s = replace(%2$s, ?, ?) WHERE %2$s LIKE ?".formatted(table, column))) {
            update.setString(1, from);
            update.setString(2, to);
            update.setString(3, from + "%");
            return update.executeUpdate();
        }
    }
}
