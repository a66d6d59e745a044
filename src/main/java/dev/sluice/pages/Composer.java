package dev.sluice.pages;

import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.concurrent.reactor.Reactor;
import dev.sluice.concurrent.reactor.Timers;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.remote.Remote;
import dev.sluice.remote.capability.Capability;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;

/** Runs pages, each on a reactor of its own. Safe from any fiber. Nothing is kept from one page to the next. */
public final class Composer {
    private final Vertx vertx;
    private final Duration deadline;
    private final Timers timers;
    private final Map<String, Upstream> upstreams = new HashMap<>();
    private final Semaphore room = new Semaphore(PageLimits.OPEN_PAGES);

    /** A composer whose pages read from the http remotes among these, and each have this long. */
    public Composer(Vertx vertx, Map<String, ? extends Remote> remotes, Duration deadline) {
        this(vertx, remotes, deadline, Timers.SYSTEM);
    }

    Composer(Vertx vertx, Map<String, ? extends Remote> remotes, Duration deadline, Timers timers) {
        this.vertx = vertx;
        this.deadline = deadline;
        this.timers = timers;
        remotes.forEach((name, remote) -> {
            if (remote instanceof Capability.Query reads) {
                upstreams.put(name, new Upstream(reads, remote.throttle()));
            }
        });
    }

    public boolean reads(String remote) {
        return upstreams.containsKey(remote);
    }

    /**
     * Runs a component as a page, and parks the calling fiber until it has ended and none of its requests is open. An
     * interrupt cancels the page with all its requests.
     *
     * @throws PageException if the component fails, or the memory runs out
     */
    public <T> Composed<T> compose(Component<T> root, PageMemory memory) throws InterruptedException {
        Fibers.requireFiber();
        if (!room.tryAcquire()) {
            throw new PageException(Kind.BUSY, PageLimits.OPEN_PAGES + " pages are under way already");
        }
        try {
            var composition = new Composition(Reactor.on(vertx), timers, upstreams, memory);
            return Fibers.await(composition.reactor.call(() -> {
                Pending<T> page = new Page(composition, -1).start(root, deadline);
                composition.failWhenRefused(page.future);
                T value = page.await();
                memory.throwIfRefused();
                return new Composed<>(value, List.copyOf(composition.gaps.values()));
            }));
        } finally {
            room.release();
        }
    }
}
