package dev.sluice.pages;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.concurrent.CompletableFuture;

/** An answer that several components may want. It is cancelled when the last of them gives up on it. */
final class Shared {
    final CompletableFuture<JsonNode> answer;
    private int wanted;

    Shared(CompletableFuture<JsonNode> answer) {
        this.answer = answer;
    }

    /** The answer, in a future of the caller's own. Cancelling or failing that future gives up. */
    CompletableFuture<JsonNode> join() {
        wanted++;
        CompletableFuture<JsonNode> own = answer.copy();
        var _ = own.whenComplete((_, _) -> {
            if (--wanted == 0) {
                answer.cancel(false);
            }
        });
        return own;
    }

    /** Whether everybody gave up, so that the next to ask must send a request of their own. */
    boolean abandoned() {
        return answer.isCancelled();
    }
}
