package dev.sluice.store;

/** A database cannot be opened. The message is one line for the operator. */
public final class StoreException extends RuntimeException {
    public StoreException(String message) {
        super(message);
    }
}
