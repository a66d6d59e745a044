package dev.sluice.pages.upstream;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.sluice.concurrent.reactor.Fiber;
import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.pages.PageException;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.json.Json;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.remote.capability.Capability.Query.Answer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;

/**
 * Keeps the answers of calls that ask for that, up to a number of bytes, and makes one request for all pages that wait
 * for the same call. Safe from any fiber. Whoever gets a body must not change it.
 */
public final class AnswerCache {
    /** Once a request has taken this long, further pages take a stale answer rather than wait for it too. */
    static final Duration SLOW_REFRESH = Duration.ofSeconds(1);

    /** The objects around a body and a call. */
    private static final int PER_ENTRY = 512;

    private final Cache<UpstreamCall, Entry> entries;
    private final LongSupplier nanos;
    private final Duration deadline;

    /** Guarded by itself. */
    private final Map<UpstreamCall, SharedRequest> requests = new HashMap<>();

    private sealed interface Entry {}

    private record Kept(Answer answer, long receivedAt) implements Entry {}

    /** The last answer was not for sharing, so pages do not wait for each other's requests. */
    private record Unshareable() implements Entry {}

    private static final class SharedRequest {
        final CompletableFuture<Answer> answer;
        final long begun;
        int waiting;

        SharedRequest(CompletableFuture<Answer> answer, long begun) {
            this.answer = answer;
            this.begun = begun;
        }
    }

    /**
     * An empty cache.
     *
     * @param deadline of a shared request, which new pages could otherwise keep open for ever
     * @param nanos a clock such as {@link System#nanoTime}
     */
    public AnswerCache(long maxBytes, Duration deadline, LongSupplier nanos) {
        this.nanos = nanos;
        this.deadline = deadline;
        entries = Caffeine.newBuilder()
                .maximumWeight(maxBytes)
                .weigher(AnswerCache::weigh)
                .expireAfter(Expiry.<UpstreamCall, Entry>writing(
                        (call, _) -> call.address().options().lifetime()))
                .ticker(nanos::getAsLong)
                .executor(Runnable::run)
                .build();
    }

    /** The body that is kept for a call, if it needs no request yet. */
    public Optional<byte[]> fresh(UpstreamCall call) {
        return freshAnswer(call).map(Answer::body);
    }

    /** The body that may stand in for the answer to a call that has failed. */
    public Optional<byte[]> stale(UpstreamCall call) {
        return kept(call).map(kept -> kept.answer.body());
    }

    /**
     * Joins the request that is open for a call, or makes one. That runs on a fiber of its own, so it goes on when the
     * page that began it leaves, and is cancelled when the last one does. The body is counted in the page's memory.
     *
     * @throws PageException if the answer is no success
     */
    public byte[] load(UpstreamCall call, PageMemory memory) throws InterruptedException {
        if (entries.getIfPresent(call) instanceof Unshareable) {
            return call.bodyOf(request(call, memory));
        }
        SharedRequest shared;
        boolean own = false;
        synchronized (requests) {
            long now = nanos.getAsLong();
            Optional<Answer> justArrived = freshAnswer(call);
            shared = requests.get(call);
            if (justArrived.isPresent()) {
                shared = new SharedRequest(CompletableFuture.completedFuture(justArrived.get()), now);
            } else if (shared == null) {
                own = true;
                shared = new SharedRequest(
                        Fiber.start(() -> request(call, memory.forSharedRequest()))
                                .timeout(deadline)
                                .result(),
                        now);
                requests.put(call, shared);
            } else if (!isWithin(shared.begun, SLOW_REFRESH) && kept(call).isPresent()) {
                throw new PageException(Kind.TIMEOUT, call + ": an earlier request has had no answer yet");
            }
            shared.waiting++;
        }
        Answer answer = await(call, shared);
        if (!own && !answer.shareable() && !isOutage(answer)) {
            return call.bodyOf(request(call, memory));
        }
        byte[] body = call.bodyOf(answer);
        if (own) {
            // While this page waited for room, nobody would count the body.
            memory.add(body.length);
        } else {
            memory.addWhenFree(body.length);
        }
        return body;
    }

    private Answer await(UpstreamCall call, SharedRequest shared) throws InterruptedException {
        try {
            return Fibers.await(shared.answer.copy());
        } catch (CompletionException e) {
            throw e.getCause() instanceof TimeoutException
                    ? new PageException(Kind.TIMEOUT, call + ": no answer in " + deadline.toMillis() + " ms")
                    : e;
        } finally {
            leave(call, shared);
        }
    }

    private void leave(UpstreamCall call, SharedRequest shared) {
        synchronized (requests) {
            if (--shared.waiting > 0 && !shared.answer.isDone()) {
                return;
            }
            requests.remove(call, shared);
        }
        shared.answer.cancel(false);
    }

    private Answer request(UpstreamCall call, PageMemory memory) throws InterruptedException {
        Answer answer = call.upstream().get(call, memory);
        if (answer.status() / 100 != 2) {
            if (!isOutage(answer)) {
                // What is gone, or no longer this visitor's to see, must not come back as a stale answer.
                entries.invalidate(call);
            }
        } else if (Json.isValid(answer.body())) {
            entries.put(call, answer.shareable() ? new Kept(answer, nanos.getAsLong()) : new Unshareable());
        }
        return answer;
    }

    private Optional<Answer> freshAnswer(UpstreamCall call) {
        return kept(call)
                .filter(kept ->
                        isWithin(kept.receivedAt, call.address().options().cache()))
                .map(Kept::answer);
    }

    private Optional<Kept> kept(UpstreamCall call) {
        return entries.getIfPresent(call) instanceof Kept kept ? Optional.of(kept) : Optional.empty();
    }

    private boolean isWithin(long since, Duration time) {
        return nanos.getAsLong() - since < time.toNanos();
    }

    private static boolean isOutage(Answer answer) {
        return answer.status() >= 500 || answer.status() == 408;
    }

    private static int weigh(UpstreamCall call, Entry entry) {
        return PER_ENTRY + call.length() + (entry instanceof Kept kept ? kept.answer.body().length : 0);
    }
}
