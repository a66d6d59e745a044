package dev.sluice.cli.run;

import dev.sluice.cli.terminal.CommandException;
import dev.sluice.remote.settings.Place;
import dev.sluice.store.DeliveryHistory;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;

/**
 * Keeps one upload's state true to what other uploads of this user have done to its destination. Those whose databases
 * have not changed since the last comparison are passed over.
 */
final class OtherUploads {
    private static final String DATABASE = "sluice.db";

    /** Its time is that of the last comparison, on the same clock as the databases'. */
    private static final String COMPARED = "compared";

    private OtherUploads() {}

    /** Forgets what the others have written over. The caller has the folder's lock, and has sent nothing yet. */
    static void reconcile(StateFolder state, Place place) {
        try {
            state.assignTo(place);
            Path mark = Files.writeString(state.path().resolve(COMPARED + ".new"), "\n");
            if (state.used()) {
                try (DeliveryHistory history = history(state, place)) {
                    history.forgetOverwritten();
                }
            }
            Files.move(mark, state.path().resolve(COMPARED), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw CommandException.about(state.path().toString(), e);
        }
    }

    /** What an upload that has run before knows to be at its destination. The caller closes it. */
    static DeliveryHistory history(StateFolder state, Place place) throws IOException {
        long compared = state.path().resolve(COMPARED).toFile().lastModified();
        var history = new DeliveryHistory(state.path().resolve(DATABASE), place);
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(state.all())) {
            for (Path other : folders) {
                if (!other.equals(state.path()) && hasChanged(other, compared)) {
                    history.compareWith(other.resolve(DATABASE));
                }
            }
            return history;
        } catch (IOException | RuntimeException e) {
            history.close();
            throw e;
        }
    }

    /** A reader can leave an empty log behind, which is no change. */
    private static boolean hasChanged(Path folder, long since) {
        return Stream.of(DATABASE, DATABASE + "-wal")
                .map(name -> folder.resolve(name).toFile())
                .anyMatch(file -> file.length() > 0 && file.lastModified() >= since);
    }
}
