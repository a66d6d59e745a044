package dev.sluice.cli.terminal;

import dev.sluice.app.StartupException;
import dev.sluice.app.settings.SettingsException;
import dev.sluice.engine.job.Rejection;
import dev.sluice.remote.capability.LocalFile;
import dev.sluice.store.StoreException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.Optional;

/** Ends a command with one line for the user, and no stack trace. */
public final class CommandException extends RuntimeException {
    private final Exit exit;

    public CommandException(Exit exit, String line) {
        super(line, null, false, false);
        this.exit = exit;
    }

    public static CommandException usage(String line) {
        return new CommandException(Exit.USAGE, line);
    }

    /** A file that the user named cannot be used. */
    public static CommandException about(String file, IOException failure) {
        String why = switch (failure) {
            case NoSuchFileException _ -> "no such file or folder";
            case FileAlreadyExistsException _ -> "a file is in the way";
            default -> LocalFile.causeOf(failure);
        };
        return usage(file + ": " + why);
    }

    /** What to tell the user of an exception; empty if it shows a fault in Sluice itself. */
    public static Optional<CommandException> of(Throwable thrown) {
        String line = String.valueOf(thrown.getMessage());
        return Optional.ofNullable(
                switch (thrown) {
                    case CommandException failure -> failure;
                    case StartupException.InUse _ -> new CommandException(Exit.TRY_AGAIN, line);
                    case Rejection rejection
                    when rejection.code().status() >= 500 -> new CommandException(Exit.TRY_AGAIN, line);
                    case SettingsException _, StartupException _, StoreException _, Rejection _ -> usage(line);
                    default -> null;
                });
    }

    public Exit exit() {
        return exit;
    }

    public String line() {
        return Objects.requireNonNull(getMessage());
    }
}
