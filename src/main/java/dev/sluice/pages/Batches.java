package dev.sluice.pages;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.concurrent.reactor.Reactor;
import dev.sluice.pages.PageException.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Collects the keys that one page's components ask for, and sends them in bulk once all of them are parked. */
final class Batches {
    private final Reactor reactor;
    private final Requests requests;
    private final Map<Batch, Map<String, Shared>> known = new HashMap<>();
    private final Map<Batch, List<Wanted>> unsent = new LinkedHashMap<>();

    /** The request is known once the key has been sent. */
    private record Wanted(
            String key,
            String encoded,
            CompletableFuture<JsonNode> result,
            CompletableFuture<Pending<JsonNode>> request) {
        Wanted(String key, String encoded) {
            this(key, encoded, new CompletableFuture<>(), new CompletableFuture<>());
        }

        void tryLastResort(PageException late) {
            if (request.isDone()) {
                request.resultNow().tryLastResort(late);
            }
        }
    }

    Batches(Reactor reactor, Requests requests) {
        this.reactor = reactor;
        this.requests = requests;
    }

    /** One key's result, in a future of the caller's own. */
    Pending<JsonNode> get(Batch batch, String key) {
        Map<String, Shared> keys = known.computeIfAbsent(batch, _ -> new HashMap<>());
        Shared shared = keys.get(key);
        if (shared == null || shared.abandoned()) {
            var wanted = new Wanted(key, batch.encode(key));
            if (unsent.isEmpty()) {
                reactor.whenParked(this::flush);
            }
            unsent.computeIfAbsent(batch, _ -> new ArrayList<>()).add(wanted);
            shared = new Shared(wanted.result, wanted::tryLastResort);
            keys.put(key, shared);
        }
        return shared.join();
    }

    private void flush() {
        var due = new LinkedHashMap<>(unsent);
        unsent.clear();
        due.forEach((batch, keys) -> {
            keys.removeIf(wanted -> wanted.result.isDone());
            for (int from = 0; from < keys.size(); ) {
                List<Wanted> some = asManyAsFit(batch, keys.subList(from, keys.size()));
                send(batch, some);
                from += some.size();
            }
        });
    }

    private static List<Wanted> asManyAsFit(Batch batch, List<Wanted> keys) {
        int length = batch.address().target().length() + keys.getFirst().encoded.length();
        int count = 1;
        for (; count < Math.min(keys.size(), batch.max()); count++) {
            length += batch.separator().length() + keys.get(count).encoded.length();
            if (length > PageLimits.ADDRESS_LENGTH) {
                break;
            }
        }
        return keys.subList(0, count);
    }

    private void send(Batch batch, List<Wanted> keys) {
        Pending<JsonNode> request = request(batch, keys);
        keys.forEach(wanted -> wanted.request.complete(request));
        CompletableFuture<JsonNode> bulk = request.future;
        Set<String> asked = keys.stream().map(Wanted::key).collect(Collectors.toSet());
        var _ = bulk.thenApply(answer -> batch.split(answer, asked)).whenComplete((results, failure) -> {
            for (Wanted wanted : keys) {
                JsonNode result = failure == null ? results.get(wanted.key) : null;
                if (result != null && !result.isNull()) {
                    wanted.result.complete(result);
                } else {
                    wanted.result.completeExceptionally(failure != null ? failure : absent(batch, wanted));
                }
            }
        });
        var _ = CompletableFuture.allOf(keys.stream().map(Wanted::result).toArray(CompletableFuture<?>[]::new))
                .whenComplete((_, _) -> bulk.cancel(false));
    }

    private Pending<JsonNode> request(Batch batch, List<Wanted> keys) {
        String joined = keys.stream().map(Wanted::encoded).collect(Collectors.joining(batch.separator()));
        try {
            return requests.get(batch.address().withEncoded(Batch.KEYS, joined));
        } catch (PageException refused) {
            return new Pending<>(CompletableFuture.failedFuture(refused));
        }
    }

    private static PageException absent(Batch batch, Wanted wanted) {
        return new PageException(Kind.ABSENT, batch.address() + ": the answer has nothing for " + wanted.encoded);
    }
}
