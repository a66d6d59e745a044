package dev.sluice.concurrent.io;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Handles messages one at a time, in order, on a fiber that exists only while there are some. When it ends, so do its
 * children. Safe from any thread.
 */
public final class Actor<M> {
    /** The most messages that {@link #tell} lets wait. */
    public static final int MAILBOX_SIZE = 10_000;

    /** What an actor does with each message. It may wait, and may keep state without locks. */
    @FunctionalInterface
    public interface Behavior<M> {
        /** Handles one message. Whatever it throws ends the actor. */
        void receive(M message) throws Exception;
    }

    /** Something that ends with its parent. */
    record Child(Runnable stop, CompletableFuture<?> ended) {}

    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final ArrayDeque<Supplier<M>> mailbox = new ArrayDeque<>(2);
    private final Set<Child> children = new HashSet<>();
    private @Nullable Behavior<M> behavior;
    private @Nullable Thread fiber;
    private @Nullable Throwable failure;
    private boolean stopping;
    private boolean over;

    private Actor() {}

    /** Starts an actor. {@code setup} is given the actor, so that it can start children, and returns its behavior. */
    public static <M> Actor<M> spawn(Function<Actor<M>, Behavior<M>> setup) {
        var actor = new Actor<M>();
        try {
            actor.begin(setup.apply(actor));
        } catch (RuntimeException thrown) {
            actor.abort(thrown);
            actor.begin(_ -> {});
            throw thrown;
        }
        return actor;
    }

    /** Starts an actor that is stopped when this one ends. Its failure is its own. */
    public <C> Actor<C> spawnChild(Function<Actor<C>, Behavior<C>> setup) {
        Actor<C> child = spawn(setup);
        adopt(new Child(child::stop, child.ended));
        return child;
    }

    /**
     * Leaves a message. Never waits.
     *
     * @return false, if the mailbox is full or the actor has been stopped
     */
    public synchronized boolean tell(M message) {
        return mailbox.size() < MAILBOX_SIZE && post(() -> message);
    }

    /** Ends the actor after the messages that it already has. */
    public synchronized void stop() {
        stopping = true;
        wake();
    }

    /** Ends the actor now: drops its messages, and interrupts the one that it is handling. */
    public synchronized void cancel() {
        if (fiber != null) {
            fiber.interrupt();
        }
        abort(new CancellationException("The actor was cancelled"));
    }

    /** Completes when the actor and its children have ended and their sockets are closed; fails with what it threw. */
    public CompletableFuture<?> ended() {
        return ended.copy();
    }

    /** Leaves a message that is made when its turn comes. The caller sees to it that these are few. */
    synchronized boolean post(Supplier<M> message) {
        if (stopping) {
            return false;
        }
        mailbox.add(message);
        wake();
        return true;
    }

    void adopt(Child child) {
        boolean kept;
        synchronized (this) {
            kept = !over && children.add(child);
        }
        if (kept) {
            var _ = child.ended.whenComplete((_, _) -> forget(child));
        } else {
            child.stop.run();
        }
    }

    private synchronized void forget(Child child) {
        children.remove(child);
    }

    private synchronized void begin(Behavior<M> chosen) {
        behavior = chosen;
        wake();
    }

    private synchronized void abort(Throwable reason) {
        if (failure == null) {
            failure = reason;
        }
        mailbox.clear();
        stop();
    }

    private void wake() {
        Behavior<M> current = behavior;
        if (current != null && fiber == null && !over && (stopping || !mailbox.isEmpty())) {
            fiber = Thread.startVirtualThread(() -> drain(current));
        }
    }

    private void drain(Behavior<M> current) {
        try {
            for (Supplier<M> next = poll(); next != null; next = poll()) {
                current.receive(next.get());
            }
        } catch (Throwable thrown) {
            abort(thrown);
        }
        rest();
    }

    private synchronized @Nullable Supplier<M> poll() {
        return mailbox.poll();
    }

    /** Children are stopped outside the lock, since one that ends takes its parent's. */
    private void rest() {
        List<Child> orphans;
        Throwable cause;
        synchronized (this) {
            fiber = null;
            // Other people's callbacks may run here next, and must not see an interrupt meant for the behavior.
            var _ = Thread.interrupted();
            if (!stopping || !mailbox.isEmpty()) {
                wake();
                return;
            }
            over = true;
            orphans = List.copyOf(children);
            cause = failure;
        }
        orphans.forEach(child -> child.stop.run());
        var _ = CompletableFuture.allOf(orphans.stream().map(Child::ended).toArray(CompletableFuture<?>[]::new))
                .whenComplete((_, _) -> {
                    var _ = cause == null ? ended.complete(true) : ended.completeExceptionally(cause);
                });
    }
}
