package dev.sluice.pages.memory;

import java.util.Optional;

/** Where one page gets its memory from. Sizes are in bytes. Safe from any thread. */
public interface MemoryAccount {

    /** The most that the page could have if there were no other request. */
    long limit();

    /** Takes more if that is free. It may block a fiber for a while, and never blocks any other thread. */
    boolean tryReserve(long bytes);

    /** Records that the page holds more, or less. It never refuses. */
    void adjust(long bytes);

    /** Takes memory for the time of one request, and waits a while for it through the await bridge. A loan may outlive the page. */
    Optional<Loan> borrow(long bytes) throws InterruptedException;

    /** Borrowed memory, which closing gives back. */
    interface Loan extends AutoCloseable {
        @Override
        void close();
    }
}
