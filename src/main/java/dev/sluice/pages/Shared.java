package dev.sluice.pages;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** An answer that several components may want. It is cancelled when the last of them gives up on it. */
final class Shared {
    private final CompletableFuture<JsonNode> answer;
    private final Consumer<PageException> lastResort;
    private int wanted;

    /** The last resort is as for a {@link Pending}. */
    Shared(CompletableFuture<JsonNode> answer, Consumer<PageException> lastResort) {
        this.answer = answer;
        this.lastResort = lastResort;
    }

    /** The answer, in a future of the caller's own. Cancelling or failing that future gives up. */
    Pending<JsonNode> join() {
        wanted++;
        CompletableFuture<JsonNode> own = answer.copy();
        var _ = own.whenComplete((_, _) -> {
            if (--wanted == 0) {
                answer.cancel(false);
            }
        });
        return new Pending<>(own, lastResort);
    }

    /** Whether everybody gave up, so that the next to ask must send a request of their own. */
    boolean abandoned() {
        return answer.isCancelled();
    }
}
