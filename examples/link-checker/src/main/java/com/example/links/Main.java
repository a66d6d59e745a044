package com.example.links;

import dev.sluice.concurrent.reactor.Fiber;
import io.vertx.core.Vertx;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;

/** Prints which of its arguments are broken links, and exits with 1 if any is. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        List<URI> links;
        try {
            links = Stream.of(arguments).map(URI::create).toList();
        } catch (IllegalArgumentException e) {
            System.err.println("That is no URL. " + e.getMessage());
            System.exit(2);
            return;
        }
        var checker = new LinkChecker(Vertx.vertx().createHttpClient());
        // Only a fiber can wait, and the main thread is none.
        List<String> broken = Fiber.start(() -> checker.broken(links)).result().join();
        broken.forEach(IO::println);
        IO.println(broken.size() + " of " + links.size() + " links are broken");
        System.exit(broken.isEmpty() ? 0 : 1);
    }
}
