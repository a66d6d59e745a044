package dev.sluice.cli;

import dev.sluice.app.SettingsException;
import dev.sluice.app.StartupException;
import dev.sluice.store.StoreException;
import dev.sluice.upload.job.Rejection;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.Optional;

/** Ends a command with one line for the user, and no stack trace. */
final class Complaint extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Exit exit;

    Complaint(Exit exit, String line) {
        super(line, null, false, false);
        this.exit = exit;
    }

    static Complaint usage(String line) {
        return new Complaint(Exit.USAGE, line);
    }

    /** A file that the user named cannot be used. */
    static Complaint about(String file, IOException failure) {
        String why = switch (failure) {
            case NoSuchFileException _ -> "no such file or folder";
            case AccessDeniedException _ -> "permission denied";
            case FileAlreadyExistsException _ -> "a file is in the way";
            case FileSystemException other when other.getReason() != null -> other.getReason();
            default -> String.valueOf(failure.getMessage());
        };
        return usage(file + ": " + why);
    }

    /** What to tell the user of an exception; empty if it shows a fault in Sluice itself. */
    static Optional<Complaint> of(Throwable thrown) {
        String line = String.valueOf(thrown.getMessage());
        return Optional.ofNullable(
                switch (thrown) {
                    case Complaint complaint -> complaint;
                    case StartupException.InUse _ -> new Complaint(Exit.TRY_AGAIN, line);
                    case Rejection rejection
                    when rejection.code().status() >= 500 -> new Complaint(Exit.TRY_AGAIN, line);
                    case SettingsException _, StartupException _, StoreException _, Rejection _ -> usage(line);
                    default -> null;
                });
    }

    Exit exit() {
        return exit;
    }

    String line() {
        return Objects.requireNonNull(getMessage());
    }
}
