package dev.sluice.web.memory;

import dev.sluice.engine.job.Code;
import dev.sluice.engine.job.Rejection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The memory that all requests together may use. Each reserves what it is about to use, and waits a while or is refused
 * if that is not free. Safe from any thread, and never blocks.
 *
 * <p>Large reservations leave a part to medium ones, and those a part to small ones, so a small request is served
 * beside any number of large ones. Large ones wait in the order in which they came. Of those that hold much and want
 * more, only the largest may wait; the others are refused, so that they cannot all wait for each other. Of those that
 * grow large without waiting, all but the first stop at half, so that they cannot all be refused together. The first
 * may wait for the others to end, ahead of all, so it can always finish.
 */
public final class MemoryBudget {
    private static final long SMALL = 64 << 10;
    private static final long MEDIUM = 1 << 20;
    private static final int LARGE_PERCENT = 85;
    private static final int MEDIUM_PERCENT = 95;

    /** What the service and its transfers need of even the smallest heap. */
    private static final long ENGINE = 64 << 20;

    private static final Duration MAX_WAIT = Duration.ofSeconds(10);
    private static final Duration SHORTAGE_LASTS = Duration.ofSeconds(2);

    private final long capacity;

    // Guarded by this.
    private final List<Waiter> waiters = new ArrayList<>();
    private long used;
    private long usedTemporarily;
    private @Nullable Reservation firstToGrow;
    private long shortUntil = System.nanoTime();

    private record Waiter(Reservation reservation, long bytes, CompletableFuture<Boolean> granted) {}

    public MemoryBudget(long capacity) {
        this.capacity = capacity;
    }

    /** Two thirds of the heap, or less where that would leave too little for the rest. */
    public static MemoryBudget forHeap(long heap) {
        return new MemoryBudget(Math.max(heap / 4, Math.min(heap / 3 * 2, heap - ENGINE)));
    }

    /** What a request is told when its memory is not to be had. */
    public static Rejection exhausted() {
        return new Rejection(
                Code.SERVER_BUSY, "Other requests are using all the memory that Sluice has for them. Try again");
    }

    public Reservation open() {
        return new Reservation(null);
    }

    /** The most that one reservation can ever hold. */
    public long largest() {
        return capacity / 100 * LARGE_PERCENT;
    }

    public long capacity() {
        return capacity;
    }

    public synchronized long used() {
        return used;
    }

    /** Whether a request is waiting, or has just been refused. */
    synchronized boolean isShort() {
        return !waiters.isEmpty() || shortUntil - System.nanoTime() > 0;
    }

    private boolean fits(Reservation reservation, long bytes) {
        long total = reservation.held + bytes;
        long limit = total <= SMALL ? capacity : total <= MEDIUM ? capacity / 100 * MEDIUM_PERCENT : largest();
        return used + bytes <= limit;
    }

    private boolean leavesRoomForFirst(Reservation reservation, long bytes) {
        if (reservation.held + bytes <= MEDIUM) {
            return true;
        }
        if (firstToGrow == null || firstToGrow.closed) {
            firstToGrow = reservation;
        }
        return firstToGrow.equals(reservation) || used - usedTemporarily - firstToGrow.held + bytes <= largest() / 2;
    }

    private boolean refuse() {
        shortUntil = System.nanoTime() + SHORTAGE_LASTS.toNanos();
        return false;
    }

    /** Answers the waiters that can be answered. They are told outside the lock, since that runs their code. */
    private void serve() {
        List<Runnable> answers;
        synchronized (this) {
            if (waiters.isEmpty()) {
                return;
            }
            answers = new ArrayList<>();
            boolean largeOneWaits = serveHolders(answers);
            for (Iterator<Waiter> all = waiters.iterator(); all.hasNext(); ) {
                Waiter waiter = all.next();
                boolean large = waiter.reservation.held + waiter.bytes > MEDIUM;
                if (!(large && largeOneWaits) && fits(waiter.reservation, waiter.bytes)) {
                    all.remove();
                    answers.add(grant(waiter));
                } else {
                    largeOneWaits |= large;
                }
            }
        }
        answers.forEach(Runnable::run);
    }

    /** Says whether one of those that hold much is still waiting. */
    private boolean serveHolders(List<Runnable> answers) {
        Reservation first = null;
        for (Waiter waiter : waiters.stream()
                .filter(waiter -> waiter.reservation.closed || waiter.reservation.owner().held > MEDIUM)
                .sorted(Comparator.<Waiter, Boolean>comparing(
                                waiter -> !waiter.reservation.owner().equals(firstToGrow))
                        .thenComparingLong(waiter -> -waiter.reservation.owner().held))
                .toList()) {
            Reservation reservation = waiter.reservation;
            if (!reservation.closed && fits(reservation, waiter.bytes)) {
                answers.add(grant(waiter));
            } else if (!reservation.closed && (first == null || first.equals(reservation.owner()))) {
                first = reservation.owner();
                continue;
            } else {
                answers.add(() -> waiter.granted.complete(false));
            }
            waiters.remove(waiter);
        }
        return first != null;
    }

    private Runnable grant(Waiter waiter) {
        waiter.reservation.change(waiter.bytes);
        return () -> waiter.granted.complete(true);
    }

    private void stopWaiting(Waiter waiter) {
        synchronized (this) {
            if (!waiters.remove(waiter)) {
                return;
            }
            refuse();
        }
        serve();
    }

    /** A part of the budget, which closing gives back. A closed one gets nothing more. */
    public final class Reservation implements AutoCloseable {
        private final @Nullable Reservation parent;
        private long held;
        private boolean closed;

        private Reservation(@Nullable Reservation parent) {
            this.parent = parent;
        }

        /** Another, for memory that this one's request needs for a moment, and will give back without asking for more. */
        public Reservation temporary() {
            return new Reservation(this);
        }

        public long held() {
            synchronized (MemoryBudget.this) {
                return held;
            }
        }

        /** Takes more if that is free now. */
        public boolean tryGrow(long bytes) {
            synchronized (MemoryBudget.this) {
                if (closed) {
                    return false;
                }
                if (!leavesRoomForFirst(this, bytes) || !fits(this, bytes)) {
                    return refuse();
                }
                change(bytes);
                return true;
            }
        }

        /** Whether the other large ones that {@link #tryGrow} leave room for this one, so that it may wait for them. */
        public boolean growsFirst() {
            synchronized (MemoryBudget.this) {
                return equals(firstToGrow);
            }
        }

        /** Takes more as soon as that is free, or says within ten seconds that it cannot. Cancelling ends the wait. */
        public CompletableFuture<Boolean> grow(long bytes) {
            var waiter = new Waiter(this, bytes, new CompletableFuture<>());
            synchronized (MemoryBudget.this) {
                if (closed || owner().held + bytes > largest()) {
                    return CompletableFuture.completedFuture(false);
                }
                if (waiters.isEmpty() && fits(this, bytes)) {
                    change(bytes);
                    return CompletableFuture.completedFuture(true);
                }
                waiters.add(waiter);
            }
            serve();
            var _ = waiter.granted
                    .completeOnTimeout(false, MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                    .whenComplete((_, _) -> stopWaiting(waiter));
            return waiter.granted;
        }

        /** Records that it holds so many bytes more, or fewer. It never refuses: it is for what is in use already. */
        public void adjust(long bytes) {
            synchronized (MemoryBudget.this) {
                if (!closed) {
                    change(Math.max(bytes, -held));
                }
            }
            if (bytes < 0) {
                serve();
            }
        }

        @Override
        public void close() {
            synchronized (MemoryBudget.this) {
                closed = true;
                change(-held);
            }
            serve();
        }

        private Reservation owner() {
            return parent == null ? this : parent;
        }

        private void change(long bytes) {
            held += bytes;
            used += bytes;
            usedTemporarily += parent == null ? 0 : bytes;
        }
    }
}
