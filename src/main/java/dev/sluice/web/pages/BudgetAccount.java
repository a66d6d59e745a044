package dev.sluice.web.pages;

import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.pages.memory.MemoryAccount;
import dev.sluice.web.memory.MemoryBudget;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** A page's memory, from the budget of all requests. Closing gives it all back. */
final class BudgetAccount implements MemoryAccount, AutoCloseable {
    private final MemoryBudget budget;
    private final MemoryBudget.Reservation reservation;

    BudgetAccount(MemoryBudget budget) {
        this.budget = budget;
        reservation = budget.open();
    }

    @Override
    public long limit() {
        return budget.largest();
    }

    @Override
    public boolean tryReserve(long bytes) {
        return reservation.tryGrow(bytes)
                || (Thread.currentThread().isVirtual() && reservation.growsFirst() && waitFor(bytes));
    }

    /** Keeps the page's turn, since a template cannot be left in the middle. The pages that are in its way never wait so. */
    private boolean waitFor(long bytes) {
        CompletableFuture<Boolean> granted = reservation.grow(bytes);
        try {
            return granted.get();
        } catch (InterruptedException _) {
            granted.cancel(false);
            Thread.currentThread().interrupt();
            return false;
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void adjust(long bytes) {
        reservation.adjust(bytes);
    }

    @Override
    public Optional<Loan> borrow(long bytes) throws InterruptedException {
        MemoryBudget.Reservation loan = reservation.temporary();
        boolean granted = false;
        try {
            granted = Fibers.await(loan.grow(bytes));
            return granted ? Optional.of(loan::close) : Optional.empty();
        } finally {
            if (!granted) {
                loan.close();
            }
        }
    }

    @Override
    public void close() {
        reservation.close();
    }
}
