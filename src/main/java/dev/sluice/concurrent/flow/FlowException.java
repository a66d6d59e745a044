package dev.sluice.concurrent.flow;

import java.util.List;

/** The failures of a {@linkplain Flow#collecting(int) collecting flow}. Its cause is the first of them. */
public final class FlowException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final long count;

    FlowException(long count, List<Throwable> kept) {
        super(
                count + (count == 1 ? " task" : " tasks") + " failed, the first with " + kept.getFirst(),
                kept.getFirst());
        this.count = count;
        kept.forEach(this::addSuppressed);
    }

    /** How many tasks failed. */
    public long count() {
        return count;
    }

    /** The first {@value Flow#MAX_FAILURES_KEPT} failures, in the order in which they happened. */
    public List<Throwable> failures() {
        return List.of(getSuppressed());
    }
}
