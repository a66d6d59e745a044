package dev.sluice.store.bodies;

import dev.sluice.store.db.SqlFailures;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;

/**
 * Lets small writes to one job share their statements and their commit. While one group is written, the next forms; no
 * write is held back to make one. Safe from any thread.
 *
 * @param <W> a write
 * @param <R> its result
 */
public final class WriteGroups<W, R> {
    private static final Duration MAX_WAIT = Duration.ofMinutes(2);
    private static final int MAX_WAITING = 16_384;

    private final int maxGroup;
    private final BiFunction<String, List<W>, List<R>> writer;

    /** A job is here for as long as a fiber writes its groups. Guarded by itself. */
    private final Map<String, Queue<Waiting<W, R>>> byJob = new HashMap<>();

    private record Waiting<W, R>(W write, CompletableFuture<R> result) {}

    /** The writer gives a result for each of a job's writes, in their order. If it throws, they all fail. */
    public WriteGroups(int maxGroup, BiFunction<String, List<W>, List<R>> writer) {
        this.maxGroup = maxGroup;
        this.writer = writer;
    }

    /** An interrupt does not end the wait. A write that has waited too long is rejected, and may still be made. */
    public R write(String job, W write) {
        var waiting = new Waiting<W, R>(write, new CompletableFuture<>());
        synchronized (byJob) {
            if (!byJob.containsKey(job)) {
                Thread.startVirtualThread(() -> writeAll(job));
            }
            Queue<Waiting<W, R>> queue = byJob.computeIfAbsent(job, _ -> new ArrayDeque<>());
            if (queue.size() == MAX_WAITING) {
                throw SqlFailures.unavailable("too many writes are waiting", null);
            }
            queue.add(waiting);
        }
        try {
            return waiting.result
                    .orTimeout(MAX_WAIT.toSeconds(), TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            throw switch (e.getCause()) {
                case RuntimeException cause -> cause;
                case TimeoutException _ -> SqlFailures.unavailable("a write did not end", e);
                case null, default -> e;
            };
        }
    }

    private void writeAll(String job) {
        for (var group = nextGroup(job); !group.isEmpty(); group = nextGroup(job)) {
            try {
                Iterator<R> results = writer.apply(
                                job, group.stream().map(Waiting::write).toList())
                        .iterator();
                group.forEach(one -> one.result.complete(results.next()));
            } catch (RuntimeException | Error e) {
                group.forEach(one -> one.result.completeExceptionally(e));
            }
        }
    }

    private List<Waiting<W, R>> nextGroup(String job) {
        synchronized (byJob) {
            Queue<Waiting<W, R>> queue = Objects.requireNonNull(byJob.get(job));
            var group = new ArrayList<Waiting<W, R>>();
            while (!queue.isEmpty() && group.size() < maxGroup) {
                Waiting<W, R> next = queue.remove();
                // One that its caller has given up would fail the others.
                if (!next.result.isDone()) {
                    group.add(next);
                }
            }
            if (group.isEmpty()) {
                byJob.remove(job);
            }
            return group;
        }
    }
}
