package dev.sluice.engine.job;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A request that was not carried out, and changed nothing. The message says what to change. */
public final class Rejection extends RuntimeException {
    private final Code code;

    public Rejection(Code code, String detail) {
        this(code, detail, null);
    }

    public Rejection(Code code, String detail, @Nullable Throwable cause) {
        super(detail, cause, false, false);
        this.code = code;
    }

    public Code code() {
        return code;
    }

    public String detail() {
        return Objects.requireNonNull(getMessage());
    }
}
