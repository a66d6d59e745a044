package dev.sluice.pages;

import dev.sluice.concurrent.reactor.Fiber;
import dev.sluice.concurrent.reactor.Reactor;
import dev.sluice.concurrent.reactor.Timers;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.pages.upstream.AnswerCache;
import dev.sluice.pages.upstream.Upstream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** What the components of one page have in common. Only whoever has the reactor's turn touches it. */
final class Composition {
    /** A fiber's stack and its futures. */
    private static final int PER_RUNNING_STEP = 5 << 10;

    /** What stays of a step until the page ends. */
    private static final int PER_STEP = 1 << 10;

    final Reactor reactor;
    final PageMemory memory;
    final Requests requests;
    final Batches batches;
    final Map<String, Composed.Gap> gaps = new LinkedHashMap<>();
    final Map<String, Composed.Gap> stale = new LinkedHashMap<>();
    final Visitor visitor;
    boolean personal;

    private final Timers timers;

    /** Gives the failure that no fallback can save the page from, if there is one. */
    private final CompletableFuture<PageException> fatal = new CompletableFuture<>();

    private int steps;

    Composition(
            Reactor reactor,
            Timers timers,
            Function<String, Optional<Upstream>> upstreams,
            AnswerCache cache,
            Visitor visitor,
            PageMemory memory) {
        this.visitor = visitor;
        this.memory = memory;
        this.reactor = reactor;
        this.timers = timers;
        requests = new Requests(this, upstreams, cache);
        batches = new Batches(reactor, requests);
    }

    /** Counts a component or a request against the page's limit. */
    void step() {
        if (++steps > PageLimits.STEPS) {
            throw new PageException(
                    Kind.TOO_LARGE, "the page has over " + PageLimits.STEPS + " components and requests");
        }
        memory.reserve(PER_STEP + PER_RUNNING_STEP);
    }

    /** Refuses a call that the page's caller may not make. No fallback can then save the page. */
    void checkGranted(Address address) {
        if (!visitor.mayRead(address)) {
            var forbidden = new PageException(
                    Kind.FORBIDDEN, "the page calls '%s', which its caller may not read".formatted(address));
            fail(forbidden);
            throw forbidden;
        }
    }

    void fail(PageException failure) {
        fatal.complete(failure);
    }

    /**
     * The page as it stands, with this value.
     *
     * @throws PageException if it has failed as a whole
     */
    <T> Composed<T> composed(T value) {
        memory.throwIfRefused();
        if (fatal.isDone()) {
            throw fatal.resultNow();
        }
        return new Composed<>(value, List.copyOf(gaps.values()), List.copyOf(stale.values()), personal);
    }

    void stepEnded() {
        memory.release(PER_RUNNING_STEP);
    }

    /** Ends the page as soon as it has failed as a whole or been refused memory, whatever its components make of that. */
    void watch(CompletableFuture<?> page) {
        var _ = fatal.thenAccept(failure -> reactor.later(() -> page.completeExceptionally(failure)));
        memory.onRefusal(this::fail);
        // The memory outlives the page, and must not keep its answers from being collected.
        var _ = page.whenComplete((_, _) -> memory.onRefusal(PageMemory.NOBODY));
    }

    /** Runs code on a fiber of this page. Whoever completes the future before the code does interrupts the code. */
    <T> CompletableFuture<T> fiber(Callable<T> code) {
        var outcome = new CompletableFuture<T>();
        Fiber<T> fiber = reactor.fiber(code);
        fiber.onEnd((value, failure) -> {
            var _ = failure == null
                    ? outcome.complete(value)
                    : outcome.completeExceptionally(PageException.classify(failure));
        });
        var _ = outcome.whenComplete((_, failure) -> {
            if (failure != null) {
                fiber.cancel();
            }
        });
        return outcome;
    }

    /** Runs an action in the page's turn after a delay, unless the work is done by then. */
    void after(Duration delay, CompletableFuture<?> work, Runnable action) {
        CompletableFuture<?> timer = timers.after(delay);
        var _ = timer.thenRun(() -> reactor.later(() -> {
            if (!work.isDone()) {
                action.run();
            }
        }));
        var _ = work.whenComplete((_, _) -> timer.cancel(false));
    }
}
