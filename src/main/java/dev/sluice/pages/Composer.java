package dev.sluice.pages;

import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.concurrent.reactor.Reactor;
import dev.sluice.concurrent.reactor.Timers;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.pages.upstream.AnswerCache;
import dev.sluice.pages.upstream.Upstream;
import dev.sluice.remote.Remote;
import dev.sluice.remote.capability.Capability;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** Runs pages, each on a reactor of its own. Safe from any fiber. Only cached answers last from one page to the next. */
public final class Composer {
    private final Vertx vertx;
    private final Duration deadline;
    private final AnswerCache cache;
    private final Timers timers;
    private final Map<String, ? extends Remote> remotes;
    private final Map<String, Upstream> upstreams = new ConcurrentHashMap<>();
    private final Semaphore room = new Semaphore(PageLimits.OPEN_PAGES);

    /**
     * A composer whose pages read from the http remotes among these, which may change.
     *
     * @param deadline of each page
     * @param cacheSize in bytes
     */
    public Composer(Vertx vertx, Map<String, ? extends Remote> remotes, Duration deadline, long cacheSize) {
        this(vertx, remotes, deadline, new AnswerCache(cacheSize, deadline, System::nanoTime), Timers.SYSTEM);
    }

    Composer(Vertx vertx, Map<String, ? extends Remote> remotes, Duration deadline, AnswerCache cache, Timers timers) {
        this.vertx = vertx;
        this.deadline = deadline;
        this.cache = cache;
        this.timers = timers;
        this.remotes = remotes;
    }

    public boolean reads(String remote) {
        return upstream(remote).isPresent();
    }

    /** Runs a page that may call any address. */
    public <T> Composed<T> compose(Component<T> root, PageMemory memory) throws InterruptedException {
        return compose(root, Visitor.ANONYMOUS, memory);
    }

    /**
     * Runs a component as a page, and parks the calling fiber until it has ended and none of its requests is open. An
     * interrupt cancels the page with all its requests.
     *
     * @throws PageException if the component fails, or the memory runs out
     */
    public <T> Composed<T> compose(Component<T> root, Visitor visitor, PageMemory memory) throws InterruptedException {
        Fibers.requireFiber();
        if (!room.tryAcquire()) {
            throw new PageException(Kind.BUSY, PageLimits.OPEN_PAGES + " pages are under way already");
        }
        try {
            var composition = new Composition(Reactor.on(vertx), timers, this::upstream, cache, visitor, memory);
            return Fibers.await(composition.reactor.call(() -> {
                Pending<T> page = new Page(composition, -1).start(root, deadline);
                composition.watch(page.future);
                return composition.composed(page.await());
            }));
        } finally {
            room.release();
        }
    }

    private Optional<Upstream> upstream(String name) {
        Remote remote = remotes.get(name);
        if (!(remote instanceof Capability.Query reads)) {
            return Optional.empty();
        }
        return Optional.of(upstreams.compute(
                name,
                (_, known) -> known != null && known.isOf(reads) ? known : new Upstream(reads, remote.throttle())));
    }
}
