package dev.sluice.pages;

import java.util.Optional;
import java.util.function.Consumer;

/** Whoever asked for a page. It is called in the page's turn, and must not wait. */
public interface Visitor {
    /** One who may read every address, sends no headers, and takes a page whole. */
    Visitor ANONYMOUS = new Visitor() {};

    /** A call to any other address fails the whole page. */
    default boolean mayRead(Address address) {
        return true;
    }

    /** The value of a header of the request, as it may be passed to a remote. The name is in lower case. */
    default Optional<String> header(String name) {
        return Optional.empty();
    }

    /** Where the page's markup goes ahead of its end, with what is known of the page so far; empty if it is taken whole. */
    default Optional<Consumer<Composed<String>>> stream() {
        return Optional.empty();
    }
}
