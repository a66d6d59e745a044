package dev.sluice.app;

import java.nio.file.Path;

/** The engine cannot start. The message is one line for the operator. */
public sealed class StartupException extends RuntimeException {
    StartupException(String message) {
        super(message);
    }

    /** Another process has the data folder. Unlike the other causes, this one can pass by itself. */
    public static final class InUse extends StartupException {
        InUse(Path folder) {
            super("The data folder " + folder + " is in use by another Sluice process");
        }
    }
}
