package dev.sluice.pages.memory;

import dev.sluice.pages.PageException;
import dev.sluice.pages.PageException.Kind;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The memory of one page. Whatever grows with the page's data is reserved here first. The first refusal fails the whole
 * page, with no fallback: going on would keep what it has from those who lack it too.
 */
public final class PageMemory {
    public static final Consumer<PageException> NOBODY = _ -> {};

    private final MemoryAccount account;
    private final AtomicLong held = new AtomicLong();
    private volatile Consumer<PageException> listener = NOBODY;
    private volatile @Nullable PageException refusal;

    /** Memory from this account, whose owner takes it all back when the page is over. */
    public PageMemory(MemoryAccount account) {
        this.account = account;
    }

    /** What a text takes. A string has one byte for each character only if all of them fit in one. */
    public static long sizeOf(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xFF) {
                return (long) Character.BYTES * text.length();
            }
        }
        return text.length();
    }

    /**
     * Takes more, without letting the rest of the page run meanwhile.
     *
     * @throws PageException if it is not free
     */
    public void reserve(long bytes) {
        throwIfRefused();
        if (!account.tryReserve(bytes)) {
            throw refuse(bytes);
        }
        held.addAndGet(bytes);
    }

    public void release(long bytes) {
        add(-bytes);
    }

    /** Gives back all but this much, once the page's answers are no longer in use. */
    public void keepOnly(long bytes) {
        add(bytes - held.get());
    }

    /** Counts what is in use already, such as an answer that came in borrowed memory. */
    public void add(long bytes) {
        held.addAndGet(bytes);
        account.adjust(bytes);
    }

    /** Counts what another holds too, and may yet drop, such as a cached answer. It waits for room as a request does. */
    public void addWhenFree(long bytes) throws InterruptedException {
        try (var _ = borrow(bytes)) {
            add(bytes);
        }
    }

    public MemoryAccount.Loan borrow(long bytes) throws InterruptedException {
        throwIfRefused();
        return account.borrow(bytes).orElseThrow(() -> refuse(bytes));
    }

    /** Memory for a request that may outlive this page. It only lends, and its refusal does not fail this page. */
    public PageMemory forSharedRequest() {
        return new PageMemory(new MemoryAccount() {
            @Override
            public long limit() {
                return account.limit();
            }

            @Override
            public boolean tryReserve(long bytes) {
                return false;
            }

            @Override
            public void adjust(long bytes) {}

            @Override
            public Optional<Loan> borrow(long bytes) throws InterruptedException {
                return account.borrow(bytes);
            }
        });
    }

    public long limit() {
        return account.limit();
    }

    public void onRefusal(Consumer<PageException> listener) {
        this.listener = listener;
    }

    public void throwIfRefused() {
        PageException earlier = refusal;
        if (earlier != null) {
            throw earlier;
        }
    }

    private PageException refuse(long bytes) {
        PageException failure = bytes > account.limit() - held.get()
                ? new PageException(
                        Kind.TOO_LARGE,
                        "the page needs over %d bytes of memory, which takes a larger heap (-Xmx)"
                                .formatted(account.limit()))
                : new PageException(Kind.BUSY, "the memory for requests is all in use. Try again");
        refusal = failure;
        listener.accept(failure);
        return failure;
    }
}
