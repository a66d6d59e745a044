package dev.sluice.pages;

import dev.sluice.pages.memory.MemoryAccount;
import dev.sluice.pages.memory.PageMemory;
import java.util.Optional;

/** An account that never refuses. */
public class UnlimitedMemory implements MemoryAccount {
    public static PageMemory forPage() {
        return new PageMemory(new UnlimitedMemory());
    }

    @Override
    public long limit() {
        return Long.MAX_VALUE;
    }

    @Override
    public boolean tryReserve(long bytes) {
        return true;
    }

    @Override
    public void adjust(long bytes) {}

    @Override
    public Optional<Loan> borrow(long bytes) {
        return Optional.of(() -> {});
    }
}
