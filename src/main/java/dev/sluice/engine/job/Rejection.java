package dev.sluice.engine.job;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A request that was not carried out, and changed nothing. The message says what to change. */
public final class Rejection extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Code code;

    /** A rejection with a sentence for the caller. */
    public Rejection(Code code, String detail) {
        this(code, detail, null);
    }

    /** A rejection that keeps its cause for the log. */
    public Rejection(Code code, String detail, @Nullable Throwable cause) {
        super(detail, cause, false, false);
        this.code = code;
    }

    /** What kind of rejection this is. */
    public Code code() {
        return code;
    }

    /** The sentence for the caller. */
    public String detail() {
        return Objects.requireNonNull(getMessage());
    }
}
