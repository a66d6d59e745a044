package dev.sluice.concurrent;

import dev.sluice.concurrent.reactor.Reactor;
import dev.sluice.concurrent.reactor.Timers;
import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;

/** Time that moves only when the test moves it. */
public final class ManualTimers implements Timers {
    private record Timer(Duration due, long order, CompletableFuture<Duration> future) {}

    private final PriorityQueue<Timer> timers =
            new PriorityQueue<>(Comparator.comparing(Timer::due).thenComparingLong(Timer::order));
    private Duration now = Duration.ZERO;
    private long made;

    @Override
    public synchronized CompletableFuture<Duration> after(Duration delay) {
        var timer = new Timer(now.plus(delay), made++, new CompletableFuture<>());
        timers.add(timer);
        return timer.future;
    }

    public synchronized Duration now() {
        return now;
    }

    public synchronized long pending() {
        return timers.stream().filter(timer -> !timer.future.isDone()).count();
    }

    /** Jumps to the next timer and fires it. False if there is none. */
    public boolean fireNext() {
        Timer next;
        synchronized (this) {
            timers.removeIf(timer -> timer.future.isDone());
            next = timers.poll();
            if (next == null) {
                return false;
            }
            now = next.due;
        }
        next.future.complete(next.due);
        return true;
    }

    /** Fires the next timer whenever the reactor has nothing else to do, until there is none. */
    public void drive(Reactor reactor) {
        reactor.whenParked(() -> {
            if (fireNext()) {
                drive(reactor);
            }
        });
    }
}
