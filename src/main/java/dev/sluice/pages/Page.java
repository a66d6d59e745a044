package dev.sluice.pages;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.pages.memory.PageText;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One component's view of the page that it is part of. Through it the component uses other components, requests data
 * and waits. It owns what the component starts, and is good only in the page's turn and until the component ends.
 *
 * <p>{@code use} and {@code get} wait; {@code start} and {@code request} do not. Failures are {@link PageException}s,
 * thrown where the value is waited for.
 */
public final class Page {
    private final Composition composition;
    private final int depth;
    private final Set<Pending<?>> requests = new LinkedHashSet<>();
    private final Map<Page, Pending<?>> children = new LinkedHashMap<>();

    /** What every request fails with, once a deadline has passed. */
    private @Nullable PageException over;

    private boolean ended;

    Page(Composition composition, int depth) {
        this.composition = composition;
        this.depth = depth;
    }

    public <T> T use(Component<T> component) throws InterruptedException {
        return start(component).await();
    }

    /** Runs components side by side, and gives their values in order. If one fails, the others are cancelled. */
    public <T> List<T> use(List<? extends Component<T>> components) throws InterruptedException {
        return Pending.awaitAll(components.stream().<Pending<T>>map(this::start).toList());
    }

    /** As {@link #use(List)}, with each value under its component's key. */
    public <K, T> Map<K, T> use(Map<K, ? extends Component<T>> components) throws InterruptedException {
        Iterator<T> values = use(List.copyOf(components.values())).iterator();
        var byKey = new LinkedHashMap<K, T>();
        components.keySet().forEach(key -> byKey.put(key, values.next()));
        return byKey;
    }

    /** Starts a component beside this one. */
    public <T> Pending<T> start(Component<T> component) {
        return spawn(new Page(composition, depth + 1), component);
    }

    /**
     * Starts a component with a deadline. When that passes, every request of the component and of those inside it fails,
     * so they can still give what they have. One that then goes on waiting for something else is interrupted.
     */
    public <T> Pending<T> start(Component<T> component, Duration limit) {
        var child = new Page(composition, depth + 1);
        Pending<T> pending = spawn(child, component);
        composition.after(limit, pending.future, () -> {
            expire(child, new PageException(Kind.TIMEOUT, "the deadline of " + limit.toMillis() + " ms passed"));
        });
        return pending;
    }

    public JsonNode get(Address address) throws InterruptedException {
        return request(address).await();
    }

    /** Sends a GET, unless the page has already. Components share the answer, so they must not change it. */
    public Pending<JsonNode> request(Address address) {
        return ask(() -> composition.requests.get(address), address.options().isCached());
    }

    /** Asks for one key. Once all of the page's components are parked, the keys that they asked for go out together. */
    public Pending<JsonNode> request(Batch batch, String key) {
        return ask(() -> composition.batches.get(batch, key), false);
    }

    /** Records that the page goes on without a part, which makes it {@linkplain Composed#partial partial}. */
    public void noteGap(String name, PageException failure) {
        composition.gaps.putIfAbsent(name, new Composed.Gap(name, failure));
    }

    /** Ends the whole page with this failure, whatever fallbacks stand around the component. */
    public void fail(PageException failure) {
        composition.fail(failure);
    }

    /**
     * Sends the start of the page's markup now and empties the text, unless the visitor takes the page only whole. The
     * page's value must then be what follows.
     */
    public void flush(PageText markup) {
        composition.visitor.stream().ifPresent(stream -> {
            String part = markup.join();
            stream.accept(composition.composed(part));
            composition.memory.release(PageMemory.sizeOf(part));
        });
    }

    /** Where a component reserves what it builds, if that grows with its data. */
    public PageMemory memory() {
        return composition.memory;
    }

    /** Past a deadline, only what the cache may have is still looked for. */
    private Pending<JsonNode> ask(Supplier<Pending<JsonNode>> send, boolean cached) {
        if (ended) {
            return cancelled();
        }
        if (over != null && !cached) {
            return failed(over);
        }
        try {
            composition.step();
            Pending<JsonNode> pending = send.get();
            requests.add(pending);
            var _ = pending.future.whenComplete((_, _) -> {
                requests.remove(pending);
                composition.stepEnded();
            });
            if (over != null) {
                pending.expire(over);
            }
            return pending;
        } catch (PageException refused) {
            return failed(refused);
        }
    }

    private <T> Pending<T> spawn(Page child, Component<T> component) {
        if (ended) {
            return cancelled();
        }
        if (child.depth > PageLimits.DEPTH) {
            return failed(new PageException(
                    Kind.TOO_LARGE,
                    "components nest over " + PageLimits.DEPTH
                            + " deep; one that includes itself needs a condition that ends it"));
        }
        try {
            composition.step();
        } catch (PageException refused) {
            return failed(refused);
        }
        child.over = over;
        var pending = new Pending<T>(composition.fiber(() -> component.render(child)));
        children.put(child, pending);
        var _ = pending.future.whenComplete((_, _) -> {
            children.remove(child);
            child.close();
            composition.stepEnded();
        });
        return pending;
    }

    /**
     * The innermost components are given up on first, each only once the page is parked again. So every component
     * around them has the chance to end with a fallback before its own time comes.
     */
    private void expire(Page child, PageException late) {
        Pending<?> pending = children.get(child);
        if (pending == null || child.over != null) {
            return;
        }
        child.over = late;
        List.copyOf(child.children.keySet()).forEach(inner -> child.expire(inner, late));
        List.copyOf(child.requests).forEach(request -> request.expire(late));
        composition.reactor.whenParked(() -> pending.future.completeExceptionally(late));
    }

    private void close() {
        ended = true;
        List.copyOf(requests).forEach(request -> request.future.cancel(false));
        List.copyOf(children.values()).forEach(child -> child.future.cancel(false));
    }

    private static <T> Pending<T> cancelled() {
        return failed(new CancellationException("The component has ended"));
    }

    private static <T> Pending<T> failed(RuntimeException failure) {
        return new Pending<>(CompletableFuture.failedFuture(failure));
    }
}
