package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.remote.Digests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The data folder of one upload, such as that of one SRC to one DEST.
 *
 * @param all the folder that holds every such folder
 */
record StateFolder(Path all, Path path) {
    /** How long state is kept after its last use. */
    static final Duration KEPT = Duration.ofDays(90);

    private static final int NAME_LENGTH = 16;

    /** Where uploads keep their state: below {@code --data-dir}, or else in the user's state folder. */
    static Path all(Shell shell, UploadOptions options) {
        Path home = Path.of(shell.variable("HOME").orElse(System.getProperty("user.home")));
        Path sluice = Optional.ofNullable(options.settings.dataDir)
                .or(() -> shell.variable("SLUICE_DATA_DIR").map(Path::of))
                .orElseGet(() -> shell.variable("XDG_STATE_HOME")
                        .map(Path::of)
                        .filter(Path::isAbsolute)
                        .orElse(home.resolve(".local/state"))
                        .resolve("sluice"));
        return sluice.resolve("uploads").toAbsolutePath();
    }

    /** Makes or finds the folder of the upload that these texts tell from all others, and prunes the old ones. */
    static StateFolder of(Shell shell, UploadOptions options, String... identity) {
        Path all = all(shell, options);
        var state = new StateFolder(all, all.resolve(digest(String.join("\0", identity))));
        try {
            Files.createDirectories(
                    state.path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            Files.setLastModifiedTime(state.path, FileTime.from(Instant.now()));
        } catch (IOException e) {
            throw Complaint.about("Cannot keep the upload's state in " + all + " (--data-dir names another place)", e);
        }
        state.prune();
        return state;
    }

    static String digest(String text) {
        return Digests.sha256Hex(text.getBytes(UTF_8)).substring(0, NAME_LENGTH);
    }

    /** Removes a folder with all that is in it. */
    static void delete(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path one : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(one);
            }
        }
    }

    private void prune() {
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(all, "[0-9a-f]".repeat(NAME_LENGTH))) {
            for (Path folder : folders) {
                // An upload that has been running all this time has not touched its folder, but its database's log.
                if (isOld(folder) && Files.exists(folder.resolve("lock")) && isOld(folder.resolve("sluice.db-wal"))) {
                    delete(folder);
                }
            }
        } catch (IOException | UncheckedIOException _) {
            // Another upload is pruning too. What is left goes next time.
        }
    }

    private static boolean isOld(Path path) throws IOException {
        return !Files.exists(path)
                || Files.getLastModifiedTime(path)
                        .toInstant()
                        .isBefore(Instant.now().minus(KEPT));
    }
}
