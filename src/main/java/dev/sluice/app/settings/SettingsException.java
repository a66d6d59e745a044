package dev.sluice.app.settings;

/** The settings cannot be used. The message is one line for the operator, and holds no secret. */
public final class SettingsException extends RuntimeException {
    /** Has no cause, since a parser's own message may quote a secret. */
    public SettingsException(String message) {
        super(message.replaceAll("\\p{Cc}+", " "));
    }
}
