package dev.sluice.pages;

import java.time.Duration;

/**
 * A part of a page: plain sequential code that gets its data and gives a value, such as markup.
 *
 * <p>It runs on a fiber that takes turns with the rest of its page, so it must wait only through its {@link Page} or
 * through {@link dev.sluice.concurrent.reactor.Fibers}.
 */
@FunctionalInterface
public interface Component<T> {
    /** Gets the data and gives the value. Whatever it started and did not wait for is cancelled when it ends. */
    T render(Page page) throws InterruptedException;

    /** This component with a deadline, as in {@link Page#start(Component, Duration)}. */
    default Component<T> within(Duration limit) {
        return page -> page.start(this, limit).await();
    }

    /** This component, or if it fails a fallback, which leaves a gap of this name in the page. */
    default Component<T> orElse(String name, T fallback) {
        return page -> {
            try {
                return page.use(this);
            } catch (PageException failure) {
                page.noteGap(name, failure);
                return fallback;
            }
        };
    }
}
