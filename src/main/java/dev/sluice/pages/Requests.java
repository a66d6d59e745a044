package dev.sluice.pages;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.concurrent.flow.Lane;
import dev.sluice.concurrent.flow.Slot;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.json.Json;
import dev.sluice.pages.upstream.AnswerCache;
import dev.sluice.pages.upstream.Upstream;
import dev.sluice.pages.upstream.UpstreamCall;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** The GETs of one page. Each address is fetched once, on a fiber of its own, so that it outlives whoever asked first. */
final class Requests {
    /** How long a call waits for a remote that is held. An outage should cost a page this, not its whole deadline. */
    static final Duration TIMEOUT = Duration.ofSeconds(1);

    private final Composition composition;
    private final Function<String, Optional<Upstream>> upstreams;
    private final AnswerCache cache;
    private final Map<Address, Shared> known = new HashMap<>();
    private final Map<Upstream, Lane> windows = new HashMap<>();
    private long bytes;

    Requests(Composition composition, Function<String, Optional<Upstream>> upstreams, AnswerCache cache) {
        this.cache = cache;
        this.composition = composition;
        this.upstreams = upstreams;
    }

    /** The answer, in a future of the caller's own. */
    Pending<JsonNode> get(Address address) {
        Shared shared = known.get(address);
        if (shared == null || shared.abandoned()) {
            shared = send(address);
            known.put(address, shared);
        }
        return shared.join();
    }

    private Shared send(Address address) {
        composition.checkGranted(address);
        Upstream upstream = upstreams.apply(address.remote()).orElse(null);
        if (upstream == null) {
            throw new PageException(Kind.BROKEN, "there is no http remote named '" + address.remote() + "'");
        }
        if (!address.places().isEmpty()) {
            throw new PageException(Kind.BROKEN, address + " has no value for " + address.places());
        }
        composition.personal |= !upstream.passHeaders(address).isEmpty();
        UpstreamCall call = upstream.call(address, composition.visitor::header);
        boolean cached = address.options().isCached();
        CompletableFuture<JsonNode> answer =
                composition.fiber(() -> read(call, cached ? fromCache(call) : fetch(call)));
        watch(upstream, address, answer);
        return cached ? orStale(call, answer) : new Shared(answer, _ -> {});
    }

    private byte[] fetch(UpstreamCall call) throws InterruptedException {
        try (Slot _ = enterWindow(call)) {
            checkBytes();
            return call.send(composition.memory);
        }
    }

    private byte[] fromCache(UpstreamCall call) throws InterruptedException {
        Optional<byte[]> fresh = cache.fresh(call);
        if (fresh.isPresent()) {
            composition.memory.addWhenFree(fresh.get().length);
            return fresh.get();
        }
        try (Slot _ = enterWindow(call)) {
            checkBytes();
            return cache.load(call, composition.memory);
        }
    }

    private Slot enterWindow(UpstreamCall call) throws InterruptedException {
        return windows.computeIfAbsent(call.upstream(), Upstream::window).take();
    }

    /** The answer, or if it fails or a deadline passes first, what the cache still has. */
    private Shared orStale(UpstreamCall call, CompletableFuture<JsonNode> answer) {
        CompletableFuture<JsonNode> either = answer.exceptionally(thrown -> {
            RuntimeException classified = PageException.classify(thrown);
            if (!(classified instanceof PageException failure) || failure.kind() == Kind.TOO_LARGE) {
                throw classified;
            }
            byte[] body = cache.stale(call).orElseThrow(() -> failure);
            String remote = call.address().remote();
            composition.stale.putIfAbsent(remote, new Composed.Gap(remote, failure));
            composition.memory.reserve(body.length);
            return read(call, body);
        });
        var _ = either.whenComplete((_, _) -> answer.cancel(false));
        return new Shared(either, late -> cache.stale(call).ifPresent(_ -> answer.completeExceptionally(late)));
    }

    private JsonNode read(UpstreamCall call, byte[] body) {
        bytes += body.length;
        checkBytes();
        try {
            return Json.read(body, composition.memory);
        } catch (IOException notJson) {
            throw new PageException(Kind.UPSTREAM, call + ": the answer is not JSON");
        }
    }

    private void checkBytes() {
        if (bytes > PageLimits.PAGE_BYTES) {
            throw new PageException(Kind.TOO_LARGE, "the page's answers are over " + PageLimits.PAGE_BYTES + " bytes");
        }
    }

    private void watch(Upstream upstream, Address address, CompletableFuture<JsonNode> answer) {
        Consumer<String> fail =
                why -> answer.completeExceptionally(new PageException(Kind.UPSTREAM, address + ": " + why));
        Runnable watchAgain = () -> watch(upstream, address, answer);
        composition.after(TIMEOUT, answer, () -> upstream.outage().ifPresentOrElse(fail, watchAgain));
    }
}
