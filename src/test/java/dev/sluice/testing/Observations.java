package dev.sluice.testing;

import dev.sluice.testing.Receiver.Request;
import dev.sluice.testing.Receiver.Stored;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** What a {@link Receiver} has seen, and the waits for it to see more. Safe from any thread. */
public abstract sealed class Observations permits Receiver {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    // Guarded by this.
    private final List<Request> requests = new ArrayList<>();
    private final Map<String, Integer> tries = new HashMap<>();
    private final List<Stored> arrivals = new ArrayList<>();
    private final Map<String, Stored> stored = new LinkedHashMap<>();
    private int open;
    private int peakOpen;
    private int connections;
    private int peakConnections;

    /** The latest body at each path, in the order of first arrival. */
    public synchronized Map<String, Stored> stored() {
        return new LinkedHashMap<>(stored);
    }

    /** The latest body at a path, or null. */
    public synchronized Stored stored(String path) {
        return stored.get(path);
    }

    /** Every body that was stored, repeats included, in order. */
    public synchronized List<Stored> arrivals() {
        return List.copyOf(arrivals);
    }

    /** Every request, whatever became of it, in order. */
    public synchronized List<Request> requests() {
        return List.copyOf(requests);
    }

    public synchronized int open() {
        return open;
    }

    public synchronized int peakOpen() {
        return peakOpen;
    }

    public synchronized int connections() {
        return connections;
    }

    public synchronized int peakConnections() {
        return peakConnections;
    }

    /** Starts both peaks again from what is open now. */
    public synchronized void resetPeaks() {
        peakOpen = open;
        peakConnections = connections;
    }

    /** Waits until exactly this many requests are open. */
    public void awaitOpen(int count) {
        await(count + " open requests", () -> open == count);
    }

    /** Waits until exactly this many connections are open. */
    public void awaitConnections(int count) {
        await(count + " connections", () -> connections == count);
    }

    /** Waits until at least this many paths are stored. */
    public void awaitStored(int count) {
        await(count + " stored paths", () -> stored.size() >= count);
    }

    /** Waits until at least this many requests have begun. */
    public void awaitRequests(int count) {
        await(count + " requests", () -> requests.size() >= count);
    }

    /** Waits for a condition on this receiver, which is tested whenever something happens here. */
    public synchronized void await(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        while (!condition.getAsBoolean()) {
            long left = Duration.ofNanos(deadline - System.nanoTime()).toMillis();
            if (left <= 0) {
                throw new AssertionError("Waited in vain for %s: %d requests, %d open, %d stored, %d connections"
                        .formatted(what, requests.size(), open, stored.size(), connections));
            }
            try {
                wait(left);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new AssertionError("Interrupted while waiting for " + what, e);
            }
        }
    }

    /** Counts a request as open. */
    synchronized Request enter(String method, String path, String target, Map<String, String> headers) {
        int attempt = tries.merge(method + " " + path, 1, Integer::sum);
        var request = new Request(method, path, target, headers, requests.size() + 1, attempt);
        requests.add(request);
        peakOpen = Math.max(peakOpen, ++open);
        notifyAll();
        return request;
    }

    /** Counts a request as over. */
    void leave() {
        change(() -> open--);
    }

    synchronized void store(Request request, String sha256, long size, Buffer body) {
        Stored before = stored.get(request.path());
        var now = new Stored(request, sha256, size, body, before == null ? 1 : before.count() + 1);
        stored.put(request.path(), now);
        change(() -> arrivals.add(now));
    }

    synchronized void countConnection(int more) {
        connections += more;
        change(() -> peakConnections = Math.max(peakConnections, connections));
    }

    synchronized void change(Runnable edit) {
        edit.run();
        notifyAll();
    }
}
