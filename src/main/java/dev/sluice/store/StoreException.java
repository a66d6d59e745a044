package dev.sluice.store;

/** A database cannot be opened. The message is one line for the operator. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StoreException(String message) {
        super(message);
    }
}
